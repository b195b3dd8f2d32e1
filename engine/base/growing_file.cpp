#include "base/growing_file.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cerrno>

namespace substep {
namespace {

namespace fs = std::filesystem;

// A link stays, and its target moves.
std::optional<fs::path> set_aside(const fs::path& path) {
  std::error_code error;
  const fs::path file = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  if (!fs::is_regular_file(file, error) || fs::file_size(file, error) == 0) return std::nullopt;
  fs::path other = unused_numbered_path(file);
  fs::rename(file, other, error);
  if (!error) return other;
  throw InputError(fmt::format("cannot keep the earlier {} as {}: {}", file.string(), other.string(), error.message()));
}

}  // namespace

GrowingFile::GrowingFile(fs::path path, std::string_view tail)
    : path_(std::move(path)), earlier_file_(set_aside(path_)), tail_(tail) {
  file_.rdbuf()->pubsetbuf(nullptr, 0);  // Each append is then one write, which a kill does not cut short.
  file_.open(path_, std::ios::binary);
  if (!file_) {
    throw InputError(fmt::format("cannot write {}: {}", path_.string(), system_reason()));
  }
  std::error_code ignored;
  seekable_ = fs::is_regular_file(path_, ignored);
}

std::optional<std::string> GrowingFile::append(std::string text) {
  const auto added = static_cast<std::streamoff>(text.size());
  if (seekable_) {
    text += tail_;
    file_.seekp(size_);
  }
  if (file_ << text) {
    size_ += added;
    return std::nullopt;
  }

  std::string reason = system_reason();
  file_.clear();
  if (seekable_) {
    const std::string ending = size_ > 0 ? tail_ : "";
    file_.seekp(size_) << ending;
    std::error_code ignored;
    fs::resize_file(path_, static_cast<std::uintmax_t>(size_) + ending.size(), ignored);
  }
  file_.close();
  return reason;
}

void GrowingFile::close() {
  if (!seekable_ && file_.is_open()) file_ << tail_;
  file_.close();
}

}  // namespace substep
