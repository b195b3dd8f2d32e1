#include "bench/bench.hpp"

#include "base/text.hpp"
#include "common/summary.hpp"
#include "core/spelling.hpp"
#include "platform/console.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace substep::app {
namespace {

struct Group {
  const char* name;
  void (*measure)(Bench&, const Report&);
};

constexpr std::array<Group, 23> all_groups{{{"ceilings", bench_ceilings},
                                            {"all-pairs", bench_all_pairs},
                                            {"solvers", bench_solvers},
                                            {"scaling", bench_scaling},
                                            {"work-groups", bench_work_groups},
                                            {"liquid", bench_liquid},
                                            {"liquid-kernels", bench_liquid_kernels},
                                            {"stencil", bench_stencil},
                                            {"filter", bench_filter},
                                            {"handoff", bench_handoff},
                                            {"drawing", bench_drawing},
                                            {"pacing", bench_pacing},
                                            {"scenes", bench_scenes},
                                            {"vsync", bench_vsync},
                                            {"motion", bench_motion},
                                            {"smoothing-cost", bench_smoothing_cost},
                                            {"loops", bench_loops},
                                            {"fixed", bench_fixed},
                                            {"cost-jump", bench_cost_jump},
                                            {"overhead", bench_overhead},
                                            {"layer", bench_layer},
                                            {"reload", bench_reload},
                                            {"load", bench_load}}};

void check_names(const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  names.reserve(all_groups.size());
  for (const Group& group : all_groups) names.emplace_back(group.name);
  sim::check_known("benchmark", wanted, names);
}

}  // namespace

RunCommand Bench::run_command() const {
  const bool gpu = device().kind == DeviceKind::gpu;
  return {.scene = {.device = command_.device},
          .rate = Hertz{gpu ? 60.0 : 30.0},
          .vsync = Vsync::off,
          .offscreen = !command_.window,
          .size = gpu ? render::Size{1920, 1080} : render::default_size,
          .seconds = command_.seconds};
}

Graphics& Bench::graphics() {
  if (!graphics_) graphics_.emplace(run_command());
  return *graphics_;
}

void execute(const BenchCommand& command) {
  check_names(command.groups);
  Bench bench(command);
  const DeviceInfo device = bench.device();
  Json json{{"device", device.name}, {"driver", device.driver}};
  if (!command.json) fmt::print("{}, driver {}\n", device.name, device.driver);

  for (const Group& group : all_groups) {
    if (!command.groups.empty() && std::count(command.groups.begin(), command.groups.end(), group.name) == 0) continue;
    if (!command.json) fmt::print("\n{}\n", group.name);
    Json rows = Json::array();
    group.measure(bench, [&](const Row& row) {
      if (interrupted()) throw Error("interrupted");
      if (!command.json && rows.empty()) print_row(row, true);
      if (!command.json) print_row(row, false);
      rows.push_back(to_json(row));
    });
    json[group.name] = rows;
  }
  if (command.json) print_json(json);
}

}  // namespace substep::app
