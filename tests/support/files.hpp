#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace substep::test {

/// Both lie beside the test program.
[[nodiscard]] std::filesystem::path substep_program();
[[nodiscard]] std::filesystem::path driver_library();
[[nodiscard]] std::filesystem::path fixture(const std::string& name);

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// A new folder, removed with all that it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return (path_ / name).string(); }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;  // NOLINT(modernize-use-nodiscard)

 private:
  std::filesystem::path path_;
};

/// An empty value removes it.
void set_variable(const std::string& name, const std::string& value);

/// While it lives, this thread's calls of fsync fail with `error`, a value of errno. Windows has none.
class FailingFsync {
 public:
  explicit FailingFsync(int error);
  FailingFsync(const FailingFsync&) = delete;
  FailingFsync& operator=(const FailingFsync&) = delete;
  ~FailingFsync();
};

/// A capture, read as a user's script would read it. A last row that is still being written is left out.
struct CaptureFile {
  explicit CaptureFile(const std::filesystem::path& path);

  using Row = std::map<std::string, std::string>;
  [[nodiscard]] double sum(const std::string& column) const;
  [[nodiscard]] double largest(const std::string& column) const;

  std::string version_line;
  std::map<std::string, std::string> properties;
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

}  // namespace substep::test
