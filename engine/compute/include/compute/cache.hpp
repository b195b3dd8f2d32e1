#pragma once

#include <substep/device.hpp>

#include <filesystem>

namespace substep {

/// The user's cache folder, which may not exist yet. Empty if SUBSTEP_CACHE is `off`, or the user has no home.
[[nodiscard]] std::optional<std::filesystem::path> cache_folder();

/// Numbers measured on a device, kept in the cache folder so that every later run decides the same from them.
class KeptMeasurement {
 public:
  /// `subject` says what was measured, and holds everything but the device and its driver that bears on the result.
  KeptMeasurement(const DeviceInfo& device, const std::string& subject);

  /// Empty unless `count` positive numbers are kept. A damaged file counts as none.
  [[nodiscard]] std::optional<std::vector<double>> read(std::size_t count) const;
  /// Returns whether they were kept. A cache that cannot be written is no error.
  bool write(const std::vector<double>& numbers) const;  // NOLINT(modernize-use-nodiscard)
  /// Empty if there is no cache folder.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::string key_;
  std::filesystem::path path_;
};

}  // namespace substep
