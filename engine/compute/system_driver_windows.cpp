#include "system_driver.hpp"

#include <windows.h>

namespace substep {

// A GPU's driver installs it. substep.exe loads it only at the first call, and so can start without it.
bool opencl_library_present() {
  static const bool present = LoadLibraryW(L"OpenCL.dll") != nullptr;
  return present;
}

std::string_view driver_advice() {
  return "Install the driver for your GPU from its maker: NVIDIA, AMD or Intel. OpenCL comes with it";
}

std::uint64_t timestamp_nanoseconds(std::uint64_t timestamp) {
  return timestamp;
}

}  // namespace substep
