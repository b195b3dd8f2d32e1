#include "base/windows.hpp"
#include "layer/inside/platform.hpp"

namespace substep::layer {

void* map_shared(const char* path, std::size_t bytes) {
  const OwnedHandle mapping = own(OpenFileMappingA(FILE_MAP_WRITE, FALSE, path));
  return mapping ? MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, bytes) : nullptr;
}

std::int32_t process_id() {
  return static_cast<std::int32_t>(GetCurrentProcessId());
}

std::uint32_t thread_id() {
  return GetCurrentThreadId();
}

// Windows has no fork.
void call_after_fork(void (* /*action*/)()) {}

}  // namespace substep::layer
