#include "support/files.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace substep::test {
namespace {

thread_local int fsync_error = 0;

}  // namespace

void set_variable(const std::string& name, const std::string& value) {
  value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
}

FailingFsync::FailingFsync(int error) {
  fsync_error = error;
}

FailingFsync::~FailingFsync() {
  fsync_error = 0;
}

// Takes the place of the C library's in the test program.
extern "C" int fsync(int descriptor) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  if (fsync_error == 0) return static_cast<int>(syscall(SYS_fsync, descriptor));
  errno = fsync_error;
  return -1;
}

}  // namespace substep::test
