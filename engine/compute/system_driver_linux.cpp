#include "system_driver.hpp"

namespace substep {

bool opencl_library_present() {
  return true;
}

std::string_view driver_advice() {
  return "Install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian: pocl-opencl-icd)";
}

std::uint64_t timestamp_nanoseconds(std::uint64_t timestamp) {
  return timestamp;
}

}  // namespace substep
