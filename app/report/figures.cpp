#include "report/figures.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "layer/frame_end.hpp"
#include "report/command_rows.hpp"
#include "report/stretches.hpp"
#include "telemetry/frame_tally.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>

namespace substep::app {
namespace {

std::optional<Milliseconds> known_ms(double value) {
  return std::isnan(value) ? std::nullopt : std::optional(Milliseconds{value});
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

// The capture's head has the call at which its first frames ended, which may have been part of the program's set-up.
std::optional<std::string> describe_frame_end(const FrameTable& table) {
  std::optional<std::string> first = table.property("frame_end");
  const auto last = std::find_if(table.marks.rbegin(), table.marks.rend(),
                                 [](const Remark& mark) { return mark.text.starts_with(layer::frame_end_mark); });
  if (!first || last == table.marks.rend()) return first;
  return fmt::format("{} from {:.2f} s on, and at first {}", last->text.substr(layer::frame_end_mark.size()),
                     last->time_s, *first);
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
  const FrameRange judged = judged_frames();
  step_cost = cost_per_step(table, judged);
  sums = FrameSums(judged);
  // With no frames, the rows are pieces of a program's whole life.
  if (table.recorded && !table.has_frame_times()) length = std::max(length, Seconds{last_s});
  time_spent = time_spent_in(table, judged);
  stretches = stretches_of(table, judged_from_s);
  verdict = verdict_on(table, judged, length);
  if (host_timed_frames > 0) {
    table.notes.push_back(
        fmt::format("in {} frames the driver's timestamps were missing or contradicted the host's clock, "
                    "so the host's timings stand in",
                    with_commas(host_timed_frames)));
  }
}

FrameRange Figures::judged_frames() const {
  return table.between(judged_from_s > 0.0 ? judged_from_s : -HUGE_VAL);
}

std::vector<Remark> Figures::listed_marks() const {
  constexpr std::size_t most = 500;  // Nobody would read more.
  return {table.marks.begin(), table.marks.begin() + static_cast<std::ptrdiff_t>(std::min(table.marks.size(), most))};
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
  if (const auto end = describe_frame_end(table)) lines.emplace_back("frames end at", *end);
  const bool frameless = table.recorded && !table.has_frame_times();
  lines.emplace_back(
      "frames", fmt::format("{} in {:.2f} s", frameless ? "none found" : with_commas(pacing.frames), length.count()));
  if (late_percent && !frameless) {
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

// A contract with users' scripts: add keys, and never rename one.
Json Figures::json() const {
  Json json{{"verdict", {{"cause", verdict.cause_name()}, {"sentence", verdict.sentence}}},
            {"time_spent", to_json(time_spent)},
            {"file", table.path},
            {"tool", table.tool}};
  for (const char* key : {"application", "scene", "device", "handoff"}) {
    if (const auto value = table.property(key)) json[key] = *value;
  }
  if (const auto end = describe_frame_end(table)) json["frame_end"] = *end;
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
  if (sums.shared_frames > 0) json["shared_gpu_frames"] = sums.shared_frames;
  if (table.tool == "substep") json["host_timed_frames"] = host_timed_frames;

  json["causes"] = json["time_lost_ms"] = json["properties"] = Json::object();
  json["hitches"] = json["marks"] = json["stretches"] = json["commands"] = Json::array();
  for (const CauseTotal& total : sums.causes) {
    json["causes"][std::string(name(total.cause))] = total.frames;
    json["time_lost_ms"][std::string(name(total.cause))] = total.lost.count();
  }
  for (const auto& [key, value] : table.properties) json["properties"][key] = value;
  for (const Remark& frame : hitches()) {
    json["hitches"].push_back(
        {{"time_s", frame.time_s}, {"frame_ms", frame.frame_ms}, {"cause", name(frame.cause)}, {"why", frame.text}});
  }
  for (const Remark& mark : listed_marks()) json["marks"].push_back({{"time_s", mark.time_s}, {"mark", mark.text}});
  for (const Row& row : stretches) json["stretches"].push_back(to_json(row));
  for (const Row& row : command_rows(table)) json["commands"].push_back(to_json(row));
  json["notes"] = table.notes;
  return json;
}

}  // namespace substep::app
