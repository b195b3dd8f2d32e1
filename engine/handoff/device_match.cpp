#include "handoff/device_match.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <functional>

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

Match match_alone(const DeviceMatch& computing, const DrawingGpu& drawing) {
  if (computing.device.kind != DeviceKind::gpu || drawing.software) return Match::no;
  if (computing.uuid && computing.uuid == drawing.uuid) return Match::yes;
  // Two drivers of one GPU may make up different UUIDs, so a difference does not rule it out.
  if (mentions(drawing.names, {lower(computing.device.name)})) {
    return computing.uuid && drawing.uuid ? Match::perhaps : Match::yes;
  }
  return maker_in(drawing.names) == maker_in(computing.device.vendor) ? Match::perhaps : Match::no;
}

}  // namespace

std::optional<DeviceUuid> device_uuid(const DeviceInfo& device) {
  DeviceUuid uuid{};
  if (clGetDeviceInfo(device.id, device_uuid_khr, uuid.size(), uuid.data(), nullptr) != CL_SUCCESS) return std::nullopt;
  return uuid;
}

bool names_software(const std::string& renderer) {
  // Microsoft's Basic Render Driver is what Windows draws with where no GPU has a driver.
  return mentions(renderer, {"llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render"});
}

std::vector<DeviceMatch> match_devices(std::vector<DeviceMatch> devices, const DrawingGpu& drawing) {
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

// The default is the fastest GPU even if another draws, as on a laptop with two. choose_device takes the first of those
// that are about as fast, so the one that draws is put first.
DeviceMatch pick_device(const DrawingGpu& drawing, const std::optional<std::string>& wanted) {
  std::vector<DeviceInfo> devices = list_devices();
  std::vector<DeviceMatch> matches;
  matches.reserve(devices.size());
  for (const DeviceInfo& device : devices) matches.push_back({.device = device, .uuid = device_uuid(device)});
  matches = match_devices(std::move(matches), drawing);
  if (!wanted) std::transform(matches.begin(), matches.end(), devices.begin(), std::mem_fn(&DeviceMatch::device));
  cl_device_id chosen = choose_device(devices, wanted).id;
  return *std::find_if(matches.begin(), matches.end(),
                       [&](const DeviceMatch& entry) { return entry.device.id == chosen; });
}

DrawingDevice relation_of(const DeviceMatch& computing, const DrawingGpu& drawing) {
  if (computing.device.kind == DeviceKind::cpu && drawing.software) return DrawingDevice::same_cpu;
  return computing.match != Match::no ? DrawingDevice::same_gpu : DrawingDevice::separate;
}

}  // namespace substep
