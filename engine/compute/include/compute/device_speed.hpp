#pragma once

#include <substep/device.hpp>

namespace substep {

/// The device's single-precision GFLOP/s on a small kernel: from the user's cache, or else measured, which takes about
/// a tenth of a second and a build. Empty if the device cannot run the kernel.
[[nodiscard]] std::optional<double> measured_gflops(const DeviceInfo& device);

}  // namespace substep
