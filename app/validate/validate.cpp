#include "base/output_file.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "common/summary.hpp"
#include "core/spelling.hpp"
#include "platform/console.hpp"
#include "validate/plot.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace substep::app {
namespace {

std::vector<validation::Experiment> chosen_experiments(const std::vector<std::string>& wanted) {
  std::vector<validation::Experiment> experiments = validation::all_experiments();
  std::vector<std::string> names;
  names.reserve(experiments.size());
  for (const validation::Experiment& experiment : experiments) names.emplace_back(experiment.name);
  sim::check_known("experiment", wanted, names);
  std::erase_if(experiments, [&](const validation::Experiment& experiment) {
    return !wanted.empty() && std::count(wanted.begin(), wanted.end(), experiment.name) == 0;
  });
  return experiments;
}

void print_finding(const validation::Finding& finding) {
  const std::string bounds =
      std::isfinite(finding.most)
          ? fmt::format("{} {:g} to {:g}", finding.met() ? "within" : "OUTSIDE", finding.least, finding.most)
          : "";
  fmt::print("  {:<68}{:>9.4g}  {}\n", finding.what, finding.value, bounds);
}

}  // namespace

void execute(const ValidateCommand& command) {
  const std::vector<validation::Experiment> experiments = chosen_experiments(command.experiments);
  const std::filesystem::path folder = command.plots.value_or("");
  if (std::error_code ignored; command.plots) {
    std::filesystem::create_directories(folder, ignored);
    check_writable(folder / "tree.svg");
  }
  const Compute compute(choose_device(list_devices(), command.device));
  const bool full = command.full.value_or(compute.device().kind == DeviceKind::gpu);
  Json json{{"device", compute.device().name}, {"driver", compute.device().driver}, {"size", full ? "full" : "small"}};
  if (!command.json)
    fmt::print("{}, driver {}, at {} size\n", compute.device().name, compute.device().driver, full ? "full" : "small");

  int missed = 0;
  for (const validation::Experiment& experiment : experiments) {
    if (interrupted()) throw Error("interrupted");
    if (!command.json) fmt::print("\n{}\n", experiment.name);
    std::fflush(stdout);
    const validation::Result result =
        experiment.run(compute, full ? validation::Scale::full : validation::Scale::small);
    for (const validation::Finding& finding : result.findings) {
      missed += finding.met() ? 0 : 1;
      json[experiment.name].push_back({{"what", finding.what},
                                       {"value", finding.value},
                                       {"least", finding.least},
                                       {"most", finding.most},
                                       {"met", finding.met()}});
      if (!command.json) print_finding(finding);
    }
    if (!command.plots || result.plot.curves.empty()) continue;
    write_file(folder / fmt::format("{}.svg", experiment.name),
               [&](std::ostream& out) { out << draw_plot(result.plot); });
  }
  if (command.json) print_json(json);
  if (missed > 0) throw Error(fmt::format("findings outside their bounds: {}", missed));
}

}  // namespace substep::app
