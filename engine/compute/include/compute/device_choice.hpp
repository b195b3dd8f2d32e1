#pragma once

#include <substep/device.hpp>

#include <functional>

namespace substep {

/// A device's speed, in any unit. Empty if it could not be measured.
using SpeedOf = std::function<std::optional<double>(const DeviceInfo&)>;

struct DeviceRanking {
  std::size_t chosen = 0;                     ///< An index into the devices.
  std::vector<std::optional<double>> speeds;  ///< One for each device. Empty for those that needed no measuring.
};

/// Finds the default device: the fastest usable GPU, or with none the fastest usable device. Of those that are about as
/// fast, the first wins. Asks for speeds only where there are different devices to compare. Throws Error, with each
/// one's obstacle, if none is usable.
[[nodiscard]] DeviceRanking rank_devices(std::span<const DeviceInfo> devices, const SpeedOf& speed_of);

/// A sentence on how to make Mesa's rusticl list a GPU, if it is installed and lists nothing, and no other driver has a
/// usable GPU among `devices`.
[[nodiscard]] std::optional<std::string> hidden_gpu_advice(std::span<const DeviceInfo> devices);

}  // namespace substep
