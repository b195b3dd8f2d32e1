#pragma once

#include <substep/device.hpp>
#include <substep/settings.hpp>

#include <array>

namespace substep {

using DeviceUuid = std::array<std::uint8_t, 16>;

[[nodiscard]] std::optional<DeviceUuid> device_uuid(const DeviceInfo& device);

/// Whether `renderer` is the name of one that draws on the CPU.
[[nodiscard]] bool names_software(const std::string& renderer);

/// What OpenGL or Direct3D says of the device that draws.
struct DrawingGpu {
  std::string names;  ///< Its vendor and its renderer.
  std::optional<DeviceUuid> uuid;
  bool software = false;
};

enum class Match { no, perhaps, yes };

struct DeviceMatch {
  DeviceInfo device;
  std::optional<DeviceUuid> uuid;
  Match match = Match::no;  ///< Whether it is the GPU that draws.
};

/// Fills in each one's `match`: by UUID where both have one, else by name, else by vendor. Returns the likeliest first.
[[nodiscard]] std::vector<DeviceMatch> match_devices(std::vector<DeviceMatch> devices, const DrawingGpu& drawing);
/// The device to compute on beside `drawing`. `wanted` is as for choose_device.
[[nodiscard]] DeviceMatch pick_device(const DrawingGpu& drawing, const std::optional<std::string>& wanted);
[[nodiscard]] DrawingDevice relation_of(const DeviceMatch& computing, const DrawingGpu& drawing);

}  // namespace substep
