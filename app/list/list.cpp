#include "base/text.hpp"
#include "commands.hpp"
#include "common/summary.hpp"
#include "compute/device_choice.hpp"
#include "compute/device_speed.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace substep::app {
namespace {

void describe(const sim::Scene& scene, bool as_json) {
  Json parameters = Json::array();
  if (!as_json) fmt::print("{}: {}\n\n", scene.name, scene.description);
  for (const sim::ParameterSpec& spec : scene.parameters.all()) {
    parameters.push_back({{"key", spec.key},
                          {"value", spec.text()},
                          {"unit", spec.unit},
                          {"accepts", spec.accepts()},
                          {"help", spec.help}});
    if (!as_json) {
      fmt::print("{} = {}{}{}\n    {}. Takes {}.\n", spec.key, spec.text(), spec.unit.empty() ? "" : " ", spec.unit,
                 spec.help, spec.accepts());
    }
  }
  if (as_json) print_json({{"name", scene.name}, {"description", scene.description}, {"parameters", parameters}});
}

template <typename Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace

void execute(const DevicesCommand& command) {
  const std::vector<DeviceInfo> devices = list_devices();
  const bool any_usable =
      std::any_of(devices.begin(), devices.end(), [](const DeviceInfo& device) { return !device.obstacle; });
  const DeviceRanking ranking = any_usable
                                    ? rank_devices(devices, measured_gflops)
                                    : DeviceRanking{.speeds = std::vector<std::optional<double>>(devices.size())};
  Json list = Json::array();
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const DeviceInfo& device = devices[index];
    const bool is_default = any_usable && ranking.chosen == index;
    const std::optional<double>& gflops = ranking.speeds[index];
    if (!command.json) {
      fmt::print("{}: {}{}\n   {}, {} compute units, {} MiB, {} precision{}\n   {}, driver {}\n", index, device.name,
                 is_default ? " (default)" : "", name(device.kind), device.compute_units,
                 with_commas(device.memory_bytes >> 20U), device.double_precision ? "single and double" : "single",
                 gflops ? fmt::format(", {} GFLOP/s measured", brief(*gflops)) : "", device.platform, device.driver);
      if (device.obstacle) fmt::print("   Cannot be used: {}\n", *device.obstacle);
    }
    list.push_back({{"index", index},
                    {"name", device.name},
                    {"default", is_default},
                    {"type", name(device.kind)},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"version", device.version},
                    {"compute_units", device.compute_units},
                    {"memory_bytes", device.memory_bytes},
                    {"double_precision", device.double_precision},
                    {"gflops", value_or_null(gflops)},
                    {"obstacle", value_or_null(device.obstacle)}});
  }
  const std::optional<std::string> advice = hidden_gpu_advice(devices);
  if (command.json) return print_json({{"devices", list}, {"advice", value_or_null(advice)}});
  if (advice) fmt::print("\n{}.\n", *advice);
}

void execute(const ScenesCommand& command) {
  if (command.scene) {
    describe(sim::load_scene(*command.scene), command.json);
    return;
  }
  Json list = Json::array();
  for (const std::string& name : sim::built_in_scenes()) {
    const sim::Scene scene = sim::load_scene(name);
    list.push_back({{"name", name}, {"description", scene.description}});
    if (!command.json) fmt::print("{:<14}{}\n", name, scene.description);
  }
  if (command.json) {
    print_json({{"scenes", list}});
  } else {
    fmt::print("\n`substep scenes NAME` lists what --set can change.\n");
  }
}

}  // namespace substep::app
