#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace substep {

/// A file that is whole after every append: it always ends with its tail, and a failed append is taken back.
class GrowingFile {
 public:
  /// Keeps a file that is already there under a numbered name. Throws InputError if `path` cannot be opened.
  GrowingFile(std::filesystem::path path, std::string_view tail);

  /// Returns the system's reason if it failed, after which the file is closed.
  [[nodiscard]] std::optional<std::string> append(std::string text);
  void close();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::optional<std::filesystem::path>& earlier_file() const { return earlier_file_; }

 private:
  std::filesystem::path path_;
  std::optional<std::filesystem::path> earlier_file_;
  std::string tail_;
  std::ofstream file_;
  bool seekable_ = false;    ///< A pipe gets its tail only at the end.
  std::streamoff size_ = 0;  ///< Without the tail.
};

}  // namespace substep
