#include "handoff/gl_device.hpp"

namespace substep {

std::optional<DeviceUuid> device_uuid(const Gl& gl) {
  if (gl.EXT_memory_object == 0 || is_software(gl)) return std::nullopt;
  DeviceUuid uuid{};
  gl.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
  return gl.GetError() == GL_NO_ERROR ? std::optional(uuid) : std::nullopt;
}

std::string gl_string(const Gl& gl, GLenum which) {
  const auto* text = reinterpret_cast<const char*>(gl.GetString(which));
  return text != nullptr ? text : "";
}

bool is_software(const Gl& gl) {
  return names_software(gl_string(gl, GL_RENDERER));
}

DrawingGpu gl_device(const Gl& gl) {
  return {.names = gl_string(gl, GL_VENDOR) + " " + gl_string(gl, GL_RENDERER),
          .uuid = device_uuid(gl),
          .software = is_software(gl)};
}

}  // namespace substep
