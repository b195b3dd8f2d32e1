#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace substep {

/// Throws InputError unless write_file could write `path`. Leaves no trace, so it can run before the work starts.
void check_writable(const std::filesystem::path& path);

/// What the earlier file must survive, should it come while the new one is written.
enum class Durability { kill, power_cut };

/// A file beside `path` that takes its place once it is whole, so that a failure or a kill never costs what was there.
/// For a pipe or a device, it is `path` itself.
class Draft {
 public:
  explicit Draft(std::filesystem::path path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return draft_; }
  /// Throws Error, with the system's reason.
  void keep(Durability durability = Durability::kill) const;

 private:
  std::filesystem::path named_;
  std::filesystem::path draft_;
};

/// Through a Draft. Throws Error, with the system's reason.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write,
                Durability durability = Durability::kill);

}  // namespace substep
