#include "disk_sync.hpp"

#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

namespace substep {

std::error_code sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const int reason = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  // These say that the file system has no such operation, as in some shared folders, and not that a write failed.
  if (reason == EINVAL || reason == ENOTSUP || reason == ENOSYS) return {};
  return {reason, std::generic_category()};
}

}  // namespace substep
