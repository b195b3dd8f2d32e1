#include "handoff/device_match.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace substep {
namespace {

constexpr cl_device_info device_uuid_khr = 0x106A;

bool mentions(const std::string& text, std::initializer_list<std::string_view> words) {
  const std::string lowered = lower(text);
  return std::any_of(words.begin(), words.end(), [&](auto word) { return lowered.find(word) != std::string::npos; });
}

// Empty for any other maker.
std::string_view maker_in(const std::string& text) {
  if (mentions(text, {"nvidia"})) return "nvidia";
  if (mentions(text, {"intel"})) return "intel";
  if (mentions(text, {"amd", "advanced micro"})) return "amd";
  return mentions(text, {"apple"}) ? "apple" : "";
}

Match match_alone(const DeviceMatch& computing, const GlDevice& drawing) {
  if (computing.device.kind != DeviceKind::gpu || drawing.software) return Match::no;
  if (computing.uuid && computing.uuid == drawing.uuid) return Match::yes;
  // Two drivers of one GPU may make up different UUIDs, so a difference does not rule it out.
  if (mentions(drawing.names, {lower(computing.device.name)})) {
    return computing.uuid && drawing.uuid ? Match::perhaps : Match::yes;
  }
  return maker_in(drawing.names) == maker_in(computing.device.vendor) ? Match::perhaps : Match::no;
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

GlDevice gl_device(const Gl& gl) {
  return {.names = gl_string(gl, GL_VENDOR) + " " + gl_string(gl, GL_RENDERER),
          .uuid = device_uuid(gl),
          .software = is_software(gl)};
}

std::vector<DeviceMatch> match_devices(std::vector<DeviceMatch> devices, const GlDevice& drawing) {
  for (DeviceMatch& entry : devices) entry.match = match_alone(entry, drawing);
  // A driver lists each GPU once, so where one of its devices draws, the others do not.
  for (DeviceMatch& entry : devices) {
    const auto draws_instead = [&](const DeviceMatch& other) {
      return other.match == Match::yes && other.device.platform == entry.device.platform;
    };
    if (entry.match == Match::perhaps && std::any_of(devices.begin(), devices.end(), draws_instead)) {
      entry.match = Match::no;
    }
  }
  std::stable_sort(devices.begin(), devices.end(),
                   [](const DeviceMatch& one, const DeviceMatch& other) { return one.match > other.match; });
  return devices;
}

}  // namespace substep
