#include "base/output_file.hpp"

#include "base/file_system.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace substep {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const fs::path& path, const std::string& reason) {
  return fmt::format("cannot write {}: {}", path.string(), reason);
}

// A pipe or a device is written in place.
bool is_special(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

// The file that a link points to is replaced, and not the link itself.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  if (!fs::is_symlink(path, error)) return path;
  const fs::path target = fs::weakly_canonical(path, error);
  return error ? path : target;
}

// In the same folder, since a rename is atomic only within one file system.
fs::path draft_beside(const fs::path& path) {
  return path.parent_path() / fmt::format(".substep-{:08x}.part", std::random_device()());
}

}  // namespace

fs::path unused_numbered_path(const fs::path& path) {
  std::error_code ignored;
  for (int number = 1;; ++number) {
    fs::path other = fs::path(path).replace_extension(fmt::format("{}{}", number, path.extension().string()));
    if (!fs::exists(fs::symlink_status(other, ignored))) return other;
  }
}

void check_writable(const fs::path& path) {
  std::error_code error;
  if (path.empty()) throw InputError("cannot write a file with no name");
  if (fs::is_directory(path, error) || !path.has_filename()) throw InputError(cannot_write(path, "it is a folder"));
  if (is_special(path)) return;
  const bool exists = fs::exists(path, error);
  if (error) throw InputError(cannot_write(path, error.message()));
  if (exists && !std::ofstream(path, std::ios::app)) throw InputError(cannot_write(path, system_reason()));

  const fs::path draft = draft_beside(resolved(path));
  if (!std::ofstream(draft)) {
    throw InputError(cannot_write(path, errno == ENOENT ? "its folder does not exist" : system_reason()));
  }
  fs::remove(draft, error);
}

Draft::Draft(fs::path path)
    : named_(std::move(path)), draft_(is_special(named_) ? named_ : draft_beside(resolved(named_))) {}

Draft::~Draft() {
  if (std::error_code ignored; draft_ != named_) fs::remove(draft_, ignored);
}

void Draft::rename(fs::path path) {
  if (draft_ != named_) named_ = std::move(path);
}

void Draft::keep(Durability durability) const {
  if (draft_ == named_) return;
  const fs::path target = resolved(named_);
  // Before the permissions change, since they may forbid opening it.
  std::error_code error = durability == Durability::power_cut ? sync_to_disk(draft_) : std::error_code();
  if (error) throw Error(cannot_write(named_, error.message()));
  if (fs::exists(target, error)) fs::permissions(draft_, fs::status(target, error).permissions(), error);
  error = replace_file(draft_, target);
  if (!error) return;
  // On Windows it is enough that a spreadsheet has the earlier file open. The work must not be lost for that.
  const fs::path spare = unused_numbered_path(target);
  const std::string rescue = replace_file(draft_, spare) ? "" : fmt::format("; it is in {} instead", spare.string());
  throw Error(cannot_write(named_, error.message() + rescue));
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write, Durability durability) {
  const Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  if (file) write(file);
  file.close();
  if (!file) throw Error(cannot_write(path, std::generic_category().message(errno != 0 ? errno : EIO)));
  draft.keep(durability);
}

}  // namespace substep
