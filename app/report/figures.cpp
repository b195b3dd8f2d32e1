#include "report/figures.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "telemetry/frame_tally.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <numeric>

namespace substep::app {
namespace {

std::optional<Milliseconds> known_ms(double value) {
  return std::isnan(value) ? std::nullopt : std::optional(Milliseconds{value});
}

// From the end of one step to the end of a later one, so that a long step that is partly outside does not count.
// Nor does a frame whose device time holds a stall.
std::optional<Milliseconds> cost_per_step(const FrameTable& table, double from_s) {
  double steps = 0.0;
  double time = 0.0;
  double since_last_step = std::nan("");
  for (const TableFrame& frame : table.frames) {
    if (std::isnan(frame.sim_ms) || std::isnan(frame.steps)) continue;
    const Cause cause = frame.cause;
    if (cause == Cause::host_descheduled || cause == Cause::driver_outlier || cause == Cause::blocking_call)
      since_last_step = std::nan("");
    since_last_step += static_cast<double>(frame.sim_ms);
    if (frame.steps == 0.0) continue;
    if (!std::isnan(since_last_step) && frame.time_s > from_s) {
      steps += frame.steps;
      time += since_last_step;
    }
    since_last_step = 0.0;
  }
  return steps > 0.0 ? known_ms(time / steps) : std::nullopt;
}

std::vector<std::pair<Cause, std::uint64_t>> count_causes(const FrameTable& table, double from_s) {
  std::array<std::uint64_t, cause_count> by_cause{};
  for (const TableFrame& frame : table.frames) {
    if (frame.time_s > from_s) ++by_cause.at(static_cast<std::size_t>(frame.cause));
  }
  std::vector<std::pair<Cause, std::uint64_t>> causes;
  for (std::size_t index = 1; index < cause_count; ++index) {
    if (by_cause.at(index) > 0) causes.emplace_back(static_cast<Cause>(index), by_cause.at(index));
  }
  std::stable_sort(causes.begin(), causes.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
  return causes;
}

void add_motion(PacingSummary& pacing, const FrameTable& table, double from_s) {
  std::vector<double> errors;
  std::vector<double> waits;
  PlaySpeed speed;
  for (const TableFrame& frame : table.frames) {
    if (from_s > 0.0 && frame.time_s <= from_s) continue;
    const bool played = !std::isnan(frame.animation_error_ms);
    if (played) errors.push_back(std::abs(static_cast<double>(frame.animation_error_ms)));
    if (!std::isnan(frame.to_screen_ms)) waits.push_back(static_cast<double>(frame.to_screen_ms));
    if (!std::isnan(frame.shown_time)) speed.add(frame.shown_time, played ? known_ms(frame.frame_ms) : std::nullopt);
  }
  pacing.animation_error = percentiles_of(errors);
  pacing.to_screen = percentiles_of(waits);
  pacing.real_time_ratio = speed.ratio();
}

}  // namespace

Figures::Figures(FrameTable frames) : table(std::move(frames)) {
  const TableFrame& first = table.frames.front();
  const double last_s = table.frames.back().time_s;
  length = Seconds{last_s - first.time_s +
                   std::fmax(std::isnan(first.frame_ms) ? static_cast<double>(first.target_ms) : first.frame_ms, 0.0) /
                       1000.0};
  if (table.tool == "substep" && Seconds{last_s} > FrameTally::shortest_warm_run)
    judged_from_s = FrameTally::warm_up.count();

  std::vector<double> times;
  std::vector<double> latencies;
  bool has_target = false;
  for (const TableFrame& frame : table.frames) {
    ++pacing.frames;
    pacing.fresh_frames += static_cast<std::uint64_t>(frame.fresh);
    host_timed_frames += static_cast<std::uint64_t>(frame.host_timed);
    if (!std::isnan(frame.steps)) steps = steps.value_or(0.0) + frame.steps;
    if (judged_from_s > 0.0 && frame.time_s <= judged_from_s) continue;
    ++pacing.judged_frames;
    pacing.stale_frames += frame.fresh ? 0 : 1;
    pacing.late_frames += frame.late() ? 1U : 0U;
    has_target = has_target || !std::isnan(frame.target_ms) || frame.late();
    if (!std::isnan(frame.frame_ms)) times.push_back(frame.frame_ms);
    if (!std::isnan(frame.latency_ms)) latencies.push_back(static_cast<double>(frame.latency_ms));
  }
  if (const double sum = std::accumulate(times.begin(), times.end(), 0.0); sum > 0.0) {
    pacing.rate = Hertz{1000.0 * static_cast<double>(times.size()) / sum};
  }
  pacing.frame_time = percentiles_of(times);
  pacing.latency = percentiles_of(latencies);
  if (pacing.rate) pacing.low_1_percent = Hertz{1000.0 / pacing.frame_time->p99.count()};
  if (has_target)
    late_percent = 100.0 * static_cast<double>(pacing.late_frames) / static_cast<double>(pacing.judged_frames);
  add_motion(pacing, table, judged_from_s);
  step_cost = cost_per_step(table, judged_from_s);

  causes = count_causes(table, judged_from_s);
  if (host_timed_frames > 0) {
    table.notes.push_back(
        fmt::format("in {} frames the driver's timestamps were missing or contradicted the host's clock, "
                    "so the host's timings stand in",
                    with_commas(host_timed_frames)));
  }
}

std::vector<Remark> Figures::hitches() const {
  std::vector<Remark> frames = table.longest;
  std::erase_if(frames, [&](const Remark& frame) {
    return frame.cause == Cause::none && (!pacing.frame_time || frame.frame_ms <= 2 * pacing.frame_time->p50.count());
  });
  return frames;
}

Properties Figures::lines() const {
  Properties lines;
  for (const char* key : {"application", "scene", "particles", "device", "handoff"}) {
    if (const auto value = table.property(key)) lines.emplace_back(key, *value);
  }
  lines.emplace_back("frames", fmt::format("{} in {:.2f} s", with_commas(pacing.frames), length.count()));
  if (late_percent) {
    lines.emplace_back("late", fmt::format("{} of the last {} ({:.3g}%)", with_commas(pacing.late_frames),
                                           with_commas(pacing.judged_frames), *late_percent));
  }
  if (pacing.rate) {
    lines.emplace_back("rate", fmt::format("{:.3f} fps; 1% low {:.3f} fps (1000 / the 99th percentile of frame time)",
                                           pacing.rate->value, pacing.low_1_percent->value));
  }
  if (pacing.frame_time) lines.emplace_back("frame time", describe(*pacing.frame_time));
  if (pacing.to_screen) lines.emplace_back("swap to screen", describe(*pacing.to_screen));
  if (pacing.latency) lines.emplace_back("latency", describe(*pacing.latency));
  if (pacing.animation_error) lines.emplace_back("animation error", describe(*pacing.animation_error));
  if (pacing.real_time_ratio) lines.emplace_back("played at", describe_speed(*pacing.real_time_ratio));
  if (steps)
    lines.emplace_back("steps", fmt::format("{}, {} a second", as_text({"", *steps}), brief(*steps / length.count())));
  if (step_cost) lines.emplace_back("step cost", brief(step_cost->count()) + " ms");
  return lines;
}

std::vector<Row> Figures::command_rows() const {
  std::vector<Row> rows;
  for (const CommandTotals& totals : table.commands) {
    const double timed = totals.timed();
    const auto each = [](double sum, double count) { return sum > 0.0 && count > 0.0 ? sum / count : std::nan(""); };
    rows.push_back({{"command", totals.name},
                    {"count", totals.count},
                    {"bytes", each(totals.bytes, totals.count)},
                    {"call_ms", each(totals.call.count(), totals.count)},
                    {"queued_to_submit_ms", totals.to_submit.count() / timed},
                    {"submit_to_start_ms", totals.to_start.count() / timed},
                    {"run_ms", totals.run.count() / timed},
                    {"ms_per_step", each(totals.run.count(), totals.steps)},
                    {"untimed", totals.host_timed}});
  }
  return rows;
}

// A contract with users' scripts: add keys, and never rename one.
Json Figures::json() const {
  Json json{{"file", table.path}, {"tool", table.tool}};
  for (const char* key : {"application", "scene", "device", "handoff"}) {
    if (const auto value = table.property(key)) json[key] = *value;
  }
  if (const auto count = parse_number(table.property("particles").value_or("")); count >= 0.0 && count < 1e18) {
    json["particles"] = static_cast<std::uint64_t>(*count);
  }
  json["seconds"] = length.count();
  if (steps)
    json.update(
        Json{{"steps", static_cast<std::uint64_t>(std::min(*steps, 1e18))}, {"steps_per_s", *steps / length.count()}});
  if (step_cost) json["step_cost_ms"] = step_cost->count();
  json.update(to_json(pacing));
  if (table.on_display) {
    json["display_fps"] = table.on_display->mean.value;
    json["display_low_1_percent_fps"] = table.on_display->low_1_percent.value;
  }
  if (!late_percent) json.erase("late_frames");
  if (!pacing.latency) json.erase("latency_ms");
  if (!pacing.to_screen) json.erase("to_screen_ms");
  if (!pacing.animation_error) json.erase("animation_error_ms");
  if (!pacing.real_time_ratio) json.erase("real_time_ratio");
  if (!table.shows_steps) {
    json.erase("fresh_frames");
    json.erase("stale_frames");
  }
  if (table.tool == "substep") json["host_timed_frames"] = host_timed_frames;

  json["causes"] = json["properties"] = Json::object();
  json["hitches"] = json["marks"] = json["commands"] = Json::array();
  for (const auto& [cause, count] : causes) json["causes"][std::string(name(cause))] = count;
  for (const auto& [key, value] : table.properties) json["properties"][key] = value;
  for (const Remark& frame : hitches()) {
    json["hitches"].push_back(
        {{"time_s", frame.time_s}, {"frame_ms", frame.frame_ms}, {"cause", name(frame.cause)}, {"why", frame.text}});
  }
  for (const Remark& mark : table.marks) json["marks"].push_back({{"time_s", mark.time_s}, {"mark", mark.text}});
  for (const Row& row : command_rows()) json["commands"].push_back(to_json(row));
  json["notes"] = table.notes;
  return json;
}

}  // namespace substep::app
