#include "report/stretches.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "report/frame_sums.hpp"
#include "telemetry/shared_gpu_marks.hpp"

namespace substep::app {
namespace {

// A hand that drags a slider may rest on the way for this long.
constexpr double longest_rest_in_drag_s = 1.0;
// Changes of different settings that are closer than this leave too few frames between them to measure.
constexpr double shortest_stretch_s = 0.25;
// Nobody would read more rows than this, or more settings in one.
constexpr std::size_t most_stretches = 500;
constexpr std::size_t most_settings_in_change = 16;

// "budget 4 ms" and "budget 5 ms" are of one setting: the words before the first that starts as a number does.
std::string_view setting_of(std::string_view mark) {
  for (std::size_t space = mark.find(' '); space < mark.size() - 1; space = mark.find(' ', space + 1)) {
    if (std::string_view("-0123456789").find(mark[space + 1]) != std::string_view::npos) return mark.substr(0, space);
  }
  return mark;
}

void add_setting(std::vector<SettingChange>& changes, double moment_s, std::string_view mark) {
  if (mark.empty() || mark == "screenshot" || mark == "save") return;
  if (mark.starts_with(gpu_shared_mark)) mark = gpu_shared_mark;
  const auto same = [&](const std::string& other) { return setting_of(other) == setting_of(mark); };
  const auto goes_on = [&](const SettingChange& last) {
    const bool dragged = std::any_of(last.settings.begin(), last.settings.end(), same);
    return moment_s - last.to_s < (dragged ? longest_rest_in_drag_s : shortest_stretch_s);
  };
  if (changes.empty() || !goes_on(changes.back())) changes.push_back({.from_s = moment_s});
  SettingChange& change = changes.back();
  change.to_s = moment_s;
  std::erase_if(change.settings, same);
  if (change.settings.size() < most_settings_in_change) change.settings.emplace_back(mark);
}

Row stretch_row(const FrameTable& table, const FrameRange& frames, std::string after) {
  const FrameSums sums(frames);
  std::vector<double> times;
  std::vector<double> latencies;
  for (const TableFrame& frame : frames) {
    if (!std::isnan(frame.frame_ms)) times.push_back(frame.frame_ms);
    if (!std::isnan(frame.latency_ms)) latencies.push_back(static_cast<double>(frame.latency_ms));
  }
  const double unknown = std::nan("");
  const auto count = static_cast<double>(frames.end() - frames.begin());
  const double late_share = static_cast<double>(sums.late_frames) / count;
  return {{"after", std::move(after)},
          {"from_s", frames.begin()->time_s},
          {"to_s", (frames.end() - 1)->time_s},
          {"frames", count},
          {"fps", 1000.0 / sums.frame_ms.value()},
          {"late_percent", sums.target_ms.count() > 0 ? 100.0 * late_share : unknown},
          {"frame_p99_ms", times.empty() ? unknown : percentile(times, 0.99)},
          {"steps_per_s", sums.steps_per_second()},
          {"step_cost_ms", cost_per_step(table, frames).value_or(Milliseconds{unknown}).count()},
          {"draw_mean_ms", sums.draw_ms.value()},
          {"latency_p50_ms", latencies.empty() ? unknown : percentile(latencies, 0.5)}};
}

}  // namespace

std::vector<SettingChange> changes_in(const FrameTable& table) {
  std::vector<SettingChange> changes;
  for (const Remark& mark : table.marks) {
    for (std::string_view rest = mark.text; !rest.empty();) {
      const std::string_view one = rest.substr(0, rest.find('|'));
      rest.remove_prefix(std::min(rest.size(), one.size() + 1));
      add_setting(changes, mark.time_s, trim(one));
    }
    if (changes.size() > most_stretches) break;
  }
  return changes;
}

std::vector<std::string> settings_changed_in(const FrameTable& table) {
  std::vector<std::string> settings;
  for (const SettingChange& change : changes_in(table)) {
    for (const std::string& setting : change.settings) {
      std::erase_if(settings, [&](const std::string& earlier) { return setting_of(earlier) == setting_of(setting); });
      if (!gpu_shared_after(setting).has_value()) settings.push_back(setting);
    }
  }
  return settings;
}

std::vector<Row> stretches_of(const FrameTable& table, double warm_from_s) {
  const std::vector<SettingChange> changes = changes_in(table);
  if (changes.empty()) return {};
  std::vector<Row> rows;
  // The frames that carry a change's marks belong to neither side of it.
  const auto up_to = [&](std::size_t change) {
    return change < changes.size() ? std::nextafter(changes[change].from_s, -HUGE_VAL) : HUGE_VAL;
  };
  FrameRange opening = table.between(warm_from_s, up_to(0));
  if (opening.empty() || warm_from_s == 0.0) opening = table.between(-HUGE_VAL, up_to(0));
  if (!opening.empty()) rows.push_back(stretch_row(table, opening, "the start"));
  for (std::size_t index = 0; index < std::min(changes.size(), most_stretches); ++index) {
    const FrameRange frames = table.between(changes[index].to_s, up_to(index + 1));
    if (!frames.empty()) rows.push_back(stretch_row(table, frames, join(changes[index].settings)));
  }
  return rows;
}

}  // namespace substep::app
