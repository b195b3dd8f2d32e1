#pragma once

// What differs between the operating systems' OpenCL.

#include <cstdint>
#include <string_view>

namespace substep {

/// False if the library that OpenCL's functions are in is not installed, in which case none of them may be called.
[[nodiscard]] bool opencl_library_present();
/// What to tell a user who has no OpenCL device.
[[nodiscard]] std::string_view driver_advice();
/// A profiling timestamp as the driver gave it, in the nanoseconds that the standard asks for.
[[nodiscard]] std::uint64_t timestamp_nanoseconds(std::uint64_t timestamp);

}  // namespace substep
