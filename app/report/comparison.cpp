#include "base/text.hpp"
#include "report/figures.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

std::vector<std::string> differences(const FrameTable& first, const FrameTable& second) {
  std::vector<std::string> warnings;
  if (first.tool != second.tool)
    warnings.push_back(fmt::format("the captures are from different tools: {} and {}", first.tool, second.tool));
  for (const auto& [key, value] : first.properties) {
    const std::optional<std::string> other = second.property(key);
    if (key == "started" || key == "substep" || !other || *other == value) continue;
    warnings.push_back(fmt::format("the settings differ: {} is '{}' in the first and '{}' in the second", excerpt(key),
                                   excerpt(value), excerpt(*other)));
  }
  for (const FrameTable* table : {&first, &second}) {
    if (table->marks.empty()) continue;
    warnings.push_back(fmt::format("settings changed during {}: {}", table->path, excerpt(table->marks.front().text)));
  }
  return warnings;
}

}  // namespace

Comparison::Comparison(const Figures& first, const Figures& second) : warnings(differences(first.table, second.table)) {
  const auto add = [&](const char* key, Milliseconds before, Milliseconds after, bool judged) {
    if (before > Milliseconds{})
      measures.push_back({key, before.count(), after.count(), 100.0 * (after / before - 1.0), judged});
  };
  // The controller answers a slower kernel with fewer steps, so frame time is judged only where step cost is unknown.
  const bool by_step_cost = first.step_cost && second.step_cost;
  if (by_step_cost) add("step_cost_ms", *first.step_cost, *second.step_cost, true);
  if (first.late_percent && second.late_percent) {
    measures.push_back(
        {"late_percent", *first.late_percent, *second.late_percent, *second.late_percent - *first.late_percent, true});
  }
  const PacingSummary& before = first.pacing;
  const PacingSummary& after = second.pacing;
  if (before.latency && after.latency) {
    add("latency_p50_ms", before.latency->p50, after.latency->p50, false);
    add("latency_p99_ms", before.latency->p99, after.latency->p99, true);
  }
  if (before.animation_error && after.animation_error) {
    add("animation_error_p99_ms", before.animation_error->p99, after.animation_error->p99, false);
  }
  if (before.rate && after.rate) {
    add("frame_mean_ms", before.rate->period(), after.rate->period(), !by_step_cost);
    add("frame_p99_ms", before.frame_time->p99, after.frame_time->p99, !by_step_cost);
  }
}

std::vector<Row> Comparison::rows() const {
  std::vector<Row> rows;
  for (const Measure& measure : measures) {
    rows.push_back({{"measure", measure.key},
                    {"first", measure.first},
                    {"second", measure.second},
                    {"change_percent", measure.change_percent}});
  }
  return rows;
}

std::string Comparison::failures(double percent) const {
  std::vector<std::string> worse;
  for (const Measure& measure : measures) {
    if (!measure.judged || measure.change_percent <= percent) continue;
    worse.push_back(fmt::format("{} went from {} to {}", measure.key, brief(measure.first), brief(measure.second)));
  }
  return join(worse);
}

}  // namespace substep::app
