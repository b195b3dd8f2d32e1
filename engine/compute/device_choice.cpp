#include "compute/device_choice.hpp"

#include "base/text.hpp"
#include "compute/device_speed.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep {
namespace {

// A device with this share of the best speed counts as its equal. Noise then cannot decide between two drivers of one
// GPU, and a window's own GPU, which needs no copy of each snapshot, is not given up for a small gain.
constexpr double equal_speed_share = 0.75;

bool same_model(const DeviceInfo& one, const DeviceInfo& other) {
  return one.name == other.name && one.platform == other.platform && one.compute_units == other.compute_units;
}

std::string with_advice(const std::string& message, std::span<const DeviceInfo> devices) {
  const std::optional<std::string> advice = hidden_gpu_advice(devices);
  return advice ? fmt::format("{}. {}", message, *advice) : message;
}

std::string why_unusable(const DeviceInfo& device) {
  return fmt::format("{} ({}) cannot be used: {}", device.name, device.platform, device.obstacle.value_or(""));
}

std::vector<std::size_t> default_candidates(std::span<const DeviceInfo> devices) {
  std::vector<std::size_t> gpus;
  std::vector<std::size_t> others;
  std::vector<std::string> obstacles;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    if (devices[index].obstacle) {
      obstacles.push_back(why_unusable(devices[index]));
    } else {
      (devices[index].kind == DeviceKind::gpu ? gpus : others).push_back(index);
    }
  }
  if (gpus.empty() && others.empty()) {
    throw Error(with_advice(fmt::format("{}. Install a newer OpenCL driver for your GPU, or PoCL to run on the CPU "
                                        "(Debian: pocl-opencl-icd)",
                                        join(obstacles, "; ")),
                            devices));
  }
  return gpus.empty() ? others : gpus;
}

DeviceInfo named_device(std::span<const DeviceInfo> devices, const std::string& wanted) {
  // One or two digits are an index. More are a name, such as "4090".
  const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  std::optional<std::string> refusal;
  std::vector<std::string> choices;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const DeviceInfo& device = devices[index];
    const std::string names = lower(fmt::format("{} {} {}", device.name, device.platform, name(device.kind)));
    choices.push_back(fmt::format("{} ({})", index, device.name));
    if (is_index ? wanted != std::to_string(index) : names.find(lower(wanted)) == std::string::npos) continue;
    if (!device.obstacle) return device;
    if (!refusal) refusal = why_unusable(device);  // A later driver may offer the same GPU.
  }
  const std::string unknown = fmt::format("no OpenCL device matches '{}'; the devices are {}", wanted, join(choices));
  throw InputError(with_advice(refusal.value_or(unknown), devices));
}

}  // namespace

DeviceRanking rank_devices(std::span<const DeviceInfo> devices, const SpeedOf& speed_of) {
  if (devices.empty()) throw Error("there is no OpenCL device to choose from");
  std::vector<std::size_t> models;
  for (const std::size_t index : default_candidates(devices)) {
    const auto alike = [&](std::size_t earlier) { return same_model(devices[earlier], devices[index]); };
    if (std::none_of(models.begin(), models.end(), alike)) models.push_back(index);
  }
  DeviceRanking ranking{.chosen = models.front(), .speeds = std::vector<std::optional<double>>(devices.size())};
  if (models.size() == 1) return ranking;

  for (const std::size_t index : models) ranking.speeds[index] = speed_of(devices[index]);
  const double best = std::max_element(ranking.speeds.begin(), ranking.speeds.end())->value_or(0.0);
  ranking.chosen = *std::find_if(models.begin(), models.end(), [&](std::size_t index) {
    return ranking.speeds[index].value_or(0.0) >= equal_speed_share * best;
  });
  return ranking;
}

DeviceInfo choose_device(std::span<const DeviceInfo> devices, const std::optional<std::string>& wanted) {
  if (wanted && !devices.empty()) return named_device(devices, *wanted);
  return devices[rank_devices(devices, measured_gflops).chosen];
}

}  // namespace substep
