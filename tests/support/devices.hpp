#pragma once

#include <substep/device.hpp>

#include <gmock/gmock.h>

namespace substep::test {

/// The device that `substep` would choose.
inline DeviceInfo default_device() {
  return choose_device(list_devices(), std::nullopt);
}

/// The default device, which gets the kernels and the launch shapes of another kind.
inline DeviceInfo posing_as(DeviceKind kind) {
  DeviceInfo device = default_device();
  if (kind == DeviceKind::cpu) device.max_group_size = std::min<std::size_t>(device.max_group_size, 128);
  device.kind = kind;
  return device;
}

/// The test driver's faults are written for PoCL.
inline bool on_pocl() {
  return default_device().platform == "Portable Computing Language";
}

/// Matches a function that throws `Exception` with `text` in its message.
template <typename Exception>
auto throws_with(const std::string& text) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(text));
}

}  // namespace substep::test
