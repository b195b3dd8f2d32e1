#pragma once

#include "gl/gl.hpp"

#include <substep/device.hpp>

#include <array>

namespace substep {

using DeviceUuid = std::array<std::uint8_t, 16>;

[[nodiscard]] std::optional<DeviceUuid> device_uuid(const Gl& gl);
[[nodiscard]] std::optional<DeviceUuid> device_uuid(const DeviceInfo& device);
[[nodiscard]] std::string gl_string(const Gl& gl, GLenum which);

[[nodiscard]] bool is_software(const Gl& gl);

/// What an OpenGL context says of the device behind it.
struct GlDevice {
  std::string names;  ///< Its vendor and its renderer.
  std::optional<DeviceUuid> uuid;
  bool software = false;
};
[[nodiscard]] GlDevice gl_device(const Gl& gl);

enum class Match { no, perhaps, yes };

struct DeviceMatch {
  DeviceInfo device;
  std::optional<DeviceUuid> uuid;
  Match match = Match::no;  ///< Whether it is the GPU that draws.
};

/// Fills in each one's `match`: by UUID where both have one, else by name, else by vendor. Returns the likeliest first.
[[nodiscard]] std::vector<DeviceMatch> match_devices(std::vector<DeviceMatch> devices, const GlDevice& drawing);

}  // namespace substep
