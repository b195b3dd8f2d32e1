#include "files/output_file.hpp"

#include "files/mapped_file.hpp"
#include "text/text.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace substep::sim {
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

// Through links, so that a link stays a link.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  return error ? path : target;
}

fs::path draft_beside(const fs::path& path) {
  return path.parent_path() / fmt::format(".substep-{:08x}.part", std::random_device()());
}

}  // namespace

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

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write, Durability durability) {
  const bool in_place = is_special(path);
  const fs::path target = resolved(path);
  const fs::path draft = in_place ? path : draft_beside(target);
  std::ofstream file(draft, std::ios::binary);
  if (file) write(file);
  file.close();

  std::error_code error;
  if (!file) error.assign(errno != 0 ? errno : EIO, std::generic_category());
  if (!in_place) {
    std::error_code ignored;
    if (fs::exists(target, ignored)) fs::permissions(draft, fs::status(target, ignored).permissions(), ignored);
    if (!error && durability == Durability::power_cut) flush_to_disk(draft);
    if (!error) fs::rename(draft, target, error);
    if (error) fs::remove(draft, ignored);
  }
  if (error) throw Error(cannot_write(path, error.message()));
}

}  // namespace substep::sim
