#pragma once

#include <filesystem>
#include <string_view>

namespace substep {

/// The bytes of a regular file. Only those that are looked at are read, so a huge file can be refused by its header.
class MappedFile {
 public:
  /// Throws InputError, with the system's reason.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace substep
