#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace substep {

/// run.1.csv for run.csv, or the first number that is free.
[[nodiscard]] std::filesystem::path unused_numbered_path(const std::filesystem::path& path);

/// Throws InputError unless write_file could write `path`. Leaves no trace, so it can run before the work starts.
void check_writable(const std::filesystem::path& path);

/// What may interrupt a write without leaving a damaged file: the program being killed, or the power failing too. The
/// second waits for the disk, which is slow.
enum class Durability { kill, power_cut };

/// A temporary file beside `path` that replaces it once it is complete, so that a failed write leaves the earlier file.
/// A pipe or a device cannot be replaced, and is written directly.
class Draft {
 public:
  explicit Draft(std::filesystem::path path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return draft_; }
  /// Gives it another final name, in the same folder.
  void rename(std::filesystem::path path);
  /// Renames the draft to the final name. Throws Error, with the system's reason. If only the renaming has failed, the
  /// draft is kept under a numbered name, which the message gives.
  void keep(Durability durability = Durability::kill) const;

 private:
  std::filesystem::path named_;
  std::filesystem::path draft_;
};

/// Calls `write` on a Draft, and keeps it. Throws Error, with the system's reason.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write,
                Durability durability = Durability::kill);

}  // namespace substep
