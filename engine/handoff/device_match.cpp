#include "handoff/device_match.hpp"

#include "text/text.hpp"

#include <algorithm>

namespace substep {
namespace {

constexpr cl_device_info device_uuid_khr = 0x106A;

bool mentions(const std::string& text, std::initializer_list<std::string_view> words) {
  const std::string lowered = lower(text);
  return std::any_of(words.begin(), words.end(), [&](auto word) { return lowered.find(word) != std::string::npos; });
}

}  // namespace

std::optional<DeviceUuid> device_uuid(const Gl& gl) {
  if (gl.EXT_memory_object == 0 || is_software(gl)) return std::nullopt;
  DeviceUuid uuid{};
  gl.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
  return gl.GetError() == GL_NO_ERROR ? std::optional(uuid) : std::nullopt;
}

std::optional<DeviceUuid> device_uuid(const DeviceInfo& device) {
  DeviceUuid uuid{};
  if (clGetDeviceInfo(device.id, device_uuid_khr, uuid.size(), uuid.data(), nullptr) != CL_SUCCESS) return std::nullopt;
  return uuid;
}

std::string gl_string(const Gl& gl, GLenum which) {
  const auto* text = reinterpret_cast<const char*>(gl.GetString(which));
  return text != nullptr ? text : "";
}

bool is_software(const Gl& gl) {
  return mentions(gl_string(gl, GL_RENDERER), {"llvmpipe", "softpipe", "swrast", "swiftshader", "software"});
}

Match drives(const DeviceInfo& device, const Gl& gl) {
  if (device.kind != DeviceKind::gpu || is_software(gl)) return Match::no;
  const std::optional<DeviceUuid> computing = device_uuid(device);
  const std::optional<DeviceUuid> drawing = device_uuid(gl);
  if (computing && computing == drawing) return Match::yes;

  const std::string names = gl_string(gl, GL_VENDOR) + " " + gl_string(gl, GL_RENDERER);
  // Two drivers of one GPU may make up different UUIDs, so a difference does not rule it out.
  if (mentions(names, {lower(device.name)})) return computing && drawing ? Match::perhaps : Match::yes;
  const auto both = [&](std::initializer_list<std::string_view> words) {
    return mentions(names, words) && mentions(device.vendor, words);
  };
  const bool same_vendor = both({"nvidia"}) || both({"intel"}) || both({"amd", "advanced micro"}) || both({"apple"});
  return same_vendor ? Match::perhaps : Match::no;
}

}  // namespace substep
