#include "base/file_system.hpp"
#include "base/mapped_file.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cerrno>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace substep {

std::error_code sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const int reason = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
#ifdef F_FULLFSYNC  // macOS's fsync leaves the bytes in the drive's own cache.
  if (reason == 0) fcntl(descriptor, F_FULLFSYNC);
#endif
  if (descriptor >= 0) close(descriptor);
  // These say that the file system has no such operation, as in some shared folders, and not that a write failed.
  if (reason == EINVAL || reason == ENOTSUP || reason == ENOSYS) return {};
  return {reason, std::generic_category()};
}

std::error_code replace_file(const std::filesystem::path& draft, const std::filesystem::path& target) {
  std::error_code error;
  std::filesystem::rename(draft, target, error);
  return error;
}

std::optional<std::int64_t> write_stamp(const std::filesystem::path& path) {
  std::error_code error;
  const auto written = std::filesystem::last_write_time(path, error);
  return error ? std::nullopt : std::optional(static_cast<std::int64_t>(written.time_since_epoch().count()));
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status {};
  bool mapped = descriptor >= 0 && fstat(descriptor, &status) == 0;
  if (mapped && status.st_size > 0) {
    size_ = static_cast<std::size_t>(status.st_size);
    start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    mapped = start_ != MAP_FAILED;
  }
  const std::string reason = system_reason();
  if (descriptor >= 0) close(descriptor);
  if (!mapped) throw InputError(fmt::format("cannot read {}: {}", path.string(), reason));
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

}  // namespace substep
