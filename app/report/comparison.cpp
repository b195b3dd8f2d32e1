#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/stretches.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace substep::app {
namespace {

std::vector<std::string> differences(const FrameTable& first, const FrameTable& second) {
  std::vector<std::string> warnings;
  if (first.tool != second.tool)
    warnings.push_back(fmt::format("the captures are from different tools: {} and {}", first.tool, second.tool));
  for (const auto& [key, value] : first.properties) {
    const std::optional<std::string> other = second.property(key);
    if (key == "started" || key == "substep" || !other || *other == value) continue;
    warnings.push_back(fmt::format("{}: {} is '{}' in the first and '{}' in the second", Comparison::settings_differ,
                                   excerpt(key), excerpt(value), excerpt(*other)));
  }
  for (const FrameTable* table : {&first, &second}) {
    std::vector<std::string> changed = settings_changed_in(*table);
    std::transform(changed.begin(), changed.end(), changed.begin(), excerpt);
    if (!changed.empty()) warnings.push_back(fmt::format("settings changed during {}: {}", table->path, join(changed)));
    if (std::any_of(table->frames.begin(), table->frames.end(), [](const TableFrame& f) { return f.gpu_shared; }))
      warnings.push_back(fmt::format("another program was using the GPU during {}", table->path));
  }
  return warnings;
}

std::vector<Comparison::Setting> changed_settings(const FrameTable& first, const FrameTable& second) {
  std::vector<Comparison::Setting> settings;
  for (const FrameTable* table : {&first, &second}) {
    for (const auto& property : table->properties) {
      const std::string& key = property.first;
      const auto same_key = [&](const Comparison::Setting& setting) { return setting.key == key; };
      if (key == "started" || first.property(key) == second.property(key)) continue;
      if (std::none_of(settings.begin(), settings.end(), same_key))
        settings.push_back({key, first.property(key), second.property(key)});
    }
  }
  return settings;
}

std::string describe_change(const Comparison::Measure& measure) {
  return fmt::format("{:+.{}f}{}", measure.change, measure.in_points ? 2 : 1, measure.in_points ? " points" : "%");
}

}  // namespace

Comparison::Comparison(const Figures& first, const Figures& second)
    : settings(changed_settings(first.table, second.table)), warnings(differences(first.table, second.table)) {
  const auto add_number = [&](const char* key, double before, double after, bool judged) {
    if (!(before > 0.0) || std::isnan(after)) return;
    measures.push_back(
        {.key = key, .first = before, .second = after, .change = 100.0 * (after / before - 1.0), .judged = judged});
  };
  const auto add = [&](const char* key, Milliseconds before, Milliseconds after, bool judged) {
    add_number(key, before.count(), after.count(), judged);
  };
  if (first.steps && second.steps)
    add_number("steps_per_s", *first.steps / first.length.count(), *second.steps / second.length.count(), false);
  // The controller answers a slower kernel with fewer steps, so frame time is judged only where step cost is unknown.
  const bool by_step_cost = first.step_cost && second.step_cost;
  if (by_step_cost) add("step_cost_ms", *first.step_cost, *second.step_cost, true);
  if (first.late_percent && second.late_percent) {
    measures.push_back({.key = "late_percent",
                        .first = *first.late_percent,
                        .second = *second.late_percent,
                        .change = *second.late_percent - *first.late_percent,
                        .in_points = true,
                        .judged = true});
  }
  add_number("draw_mean_ms", first.sums.draw_ms.value(), second.sums.draw_ms.value(), false);
  if (first.table.recorded && second.table.recorded)
    add_number("device_mean_ms", first.sums.sim_ms.value(), second.sums.sim_ms.value(), false);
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
  rows.reserve(measures.size());
  for (const Measure& measure : measures) {
    rows.push_back({{"measure", measure.key},
                    {"first", measure.first},
                    {"second", measure.second},
                    {"change", describe_change(measure)}});
  }
  return rows;
}

std::vector<Row> Comparison::setting_rows() const {
  std::vector<Row> rows;
  rows.reserve(settings.size());
  for (const auto& [key, first, second] : settings)
    rows.push_back({{"setting", key}, {"first", first.value_or("-")}, {"second", second.value_or("-")}});
  return rows;
}

// A contract with users' scripts: add keys, and never rename one. So change_percent holds points too.
Json Comparison::json() const {
  Json json{{"comparison", Json::object()}, {"changed_settings", Json::object()}, {"warnings", warnings}};
  for (const Measure& measure : measures) {
    json["comparison"][measure.key] = {{"first", measure.first},
                                       {"second", measure.second},
                                       {"change_percent", measure.change},
                                       {"change_unit", measure.in_points ? "points" : "percent"}};
  }
  const auto or_null = [](const std::optional<std::string>& text) { return text ? Json(*text) : Json(); };
  for (const auto& [key, first, second] : settings)
    json["changed_settings"][key] = {{"first", or_null(first)}, {"second", or_null(second)}};
  return json;
}

std::string Comparison::failures(double percent) const {
  std::vector<std::string> worse;
  for (const Measure& measure : measures) {
    if (!measure.judged || measure.change <= percent) continue;
    worse.push_back(fmt::format("{} went from {} to {} ({})", measure.key, brief(measure.first), brief(measure.second),
                                describe_change(measure)));
  }
  return join(worse);
}

}  // namespace substep::app
