#pragma once

// What an OpenGL context says of the device behind it.

#include "gl/gl.hpp"
#include "handoff/device_match.hpp"

namespace substep {

[[nodiscard]] std::optional<DeviceUuid> device_uuid(const Gl& gl);
[[nodiscard]] std::string gl_string(const Gl& gl, GLenum which);
[[nodiscard]] bool is_software(const Gl& gl);
[[nodiscard]] DrawingGpu gl_device(const Gl& gl);

}  // namespace substep
