#include "system_driver.hpp"

#include <mach/mach_time.h>

namespace substep {

bool opencl_library_present() {
  return true;
}

std::string_view driver_advice() {
  return "OpenCL is part of macOS, but a virtual machine may have no device for it";
}

// Apple's driver is reported to count in the system's ticks: 125/3 ns on Apple's chips, and 1 ns on Intel's. Where it
// does not, the times fail the usual checks, and the host's clock stands in.
std::uint64_t timestamp_nanoseconds(std::uint64_t timestamp) {
  static const mach_timebase_info_data_t tick = [] {
    mach_timebase_info_data_t info{};
    mach_timebase_info(&info);
    return info;
  }();
  // In two parts, so that the product cannot overflow.
  return timestamp / tick.denom * tick.numer + timestamp % tick.denom * tick.numer / tick.denom;
}

}  // namespace substep
