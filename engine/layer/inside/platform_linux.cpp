#include "layer/inside/platform.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace substep::layer {
namespace {

thread_local std::uint32_t known_thread_id = 0;  // Asking is a system call.

}  // namespace

void* map_shared(const char* path, std::size_t bytes) {
  // The path may have outlived the recording, and name something else by now.
  struct stat status {};
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size != static_cast<off_t>(bytes))
    return nullptr;
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr): the system's own macro.
  madvise(memory, bytes, MADV_DONTDUMP);     // The program's core dump stays its own size.
  return memory;
}

std::int32_t process_id() {
  return getpid();
}

std::uint32_t thread_id() {
  if (known_thread_id == 0) known_thread_id = static_cast<std::uint32_t>(gettid());
  return known_thread_id;
}

void call_after_fork(void (*action)()) {
  pthread_atfork(nullptr, nullptr, [] { known_thread_id = 0; });
  pthread_atfork(nullptr, nullptr, action);
}

}  // namespace substep::layer
