#pragma once

#include "gl/gl.hpp"

#include <substep/device.hpp>

#include <array>

namespace substep {

using DeviceUuid = std::array<std::uint8_t, 16>;

[[nodiscard]] std::optional<DeviceUuid> device_uuid(const Gl& gl);
[[nodiscard]] std::optional<DeviceUuid> device_uuid(const DeviceInfo& device);
[[nodiscard]] std::string gl_string(const Gl& gl, GLenum which);

enum class Match { no, perhaps, yes };

/// Whether `device` is the GPU behind the OpenGL context: by UUID where both have one, else by name, else by vendor.
[[nodiscard]] Match drives(const DeviceInfo& device, const Gl& gl);
[[nodiscard]] bool is_software(const Gl& gl);

}  // namespace substep
