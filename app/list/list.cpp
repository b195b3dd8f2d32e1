#include "commands.hpp"
#include "common/summary.hpp"
#include "text/text.hpp"

#include <fmt/core.h>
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

}  // namespace

void execute(const DevicesCommand& command) {
  const std::vector<DeviceInfo> devices = list_devices();
  cl_device_id preferred = choose_device(devices, std::nullopt).id;
  Json list = Json::array();
  for (const DeviceInfo& device : devices) {
    if (!command.json) {
      fmt::print("{}: {}{}\n   {}, {} compute units, {} MiB, {} precision\n   {}, driver {}\n", list.size(),
                 device.name, device.id == preferred ? " (default)" : "", name(device.kind), device.compute_units,
                 with_commas(device.memory_bytes >> 20U), device.double_precision ? "single and double" : "single",
                 device.platform, device.driver);
    }
    list.push_back({{"index", list.size()},
                    {"name", device.name},
                    {"default", device.id == preferred},
                    {"type", name(device.kind)},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"version", device.version},
                    {"compute_units", device.compute_units},
                    {"memory_bytes", device.memory_bytes},
                    {"double_precision", device.double_precision}});
  }
  if (command.json) print_json({{"devices", list}});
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
