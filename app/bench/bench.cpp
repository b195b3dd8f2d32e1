#include "bench/bench.hpp"

#include "common/interrupt.hpp"
#include "common/summary.hpp"
#include "text/text.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::app {
namespace {

struct Group {
  const char* name;
  void (*measure)(Bench&, const Report&);
};

constexpr std::array<Group, 5> groups{{{"all-pairs", bench_all_pairs},
                                       {"handoff", bench_handoff},
                                       {"pacing", bench_pacing},
                                       {"loops", bench_loops},
                                       {"cost-jump", bench_cost_jump}}};

std::string as_text(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return *text;
  const double number = std::get<double>(cell.value);
  if (std::isnan(number)) return "-";
  if (number == std::floor(number) && number >= 0.0) return with_commas(static_cast<std::uint64_t>(number));
  return std::abs(number) < 1e-3 ? fmt::format("{:.1e}", number) : brief(number);
}

// The first cell names the row.
void print_row(const Row& row, bool keys) {
  for (const Cell& cell : row) {
    const std::string text = keys ? cell.key : as_text(cell);
    if (&cell == &row.front()) {
      fmt::print("  {:<16}", text);
    } else {
      fmt::print("  {:>{}}", text, std::max<std::size_t>(cell.key.size(), 9));
    }
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void check_names(const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  names.reserve(groups.size());
  for (const Group& group : groups) names.emplace_back(group.name);
  for (const std::string& name : wanted) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      throw InputError(fmt::format("unknown benchmark '{}'{}", excerpt(name), sim::suggestion(name, names)));
    }
  }
}

}  // namespace

RunCommand Bench::run_command() const {
  const bool gpu = device().kind == DeviceKind::gpu;
  return {.scene = {.device = command_.device},
          .rate = Hertz{gpu ? 60.0 : 30.0},
          .vsync = false,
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

  for (const Group& group : groups) {
    if (!command.groups.empty() && std::count(command.groups.begin(), command.groups.end(), group.name) == 0) continue;
    if (!command.json) fmt::print("\n{}\n", group.name);
    Json rows = Json::array();
    group.measure(bench, [&](const Row& row) {
      if (interrupted()) throw Error("interrupted");
      if (!command.json && rows.empty()) print_row(row, true);
      if (!command.json) print_row(row, false);
      Json& cells = rows.emplace_back(Json::object());
      for (const Cell& cell : row) std::visit([&](const auto& value) { cells[cell.key] = value; }, cell.value);
    });
    json[group.name] = rows;
  }
  if (command.json) print_json(json);
}

}  // namespace substep::app
