#include "common/summary.hpp"

#include "base/text.hpp"
#include "common/scene_setup.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace substep::app {
namespace {

Json to_json(const std::optional<Percentiles>& times) {
  if (!times) return {{"p50", nullptr}, {"p99", nullptr}, {"max", nullptr}};
  return {{"p50", times->p50.count()}, {"p99", times->p99.count()}, {"max", times->max.count()}};
}

Json to_json(const std::optional<Hertz>& rate) {
  return rate ? Json(rate->value) : Json();
}

Json to_json(sim::Vector3 vector) {
  return {vector.x, vector.y, vector.z};
}

// A contract with users' scripts: add keys, and never rename one.
Json to_json(const Outcome& outcome, const std::optional<DrawnOutcome>& drawn) {
  Json json{{"scene", outcome.scene},
            {"device", outcome.device},
            {"particles", outcome.particles},
            {"steps", outcome.steps},
            {"total_steps", outcome.overall_steps},
            {"seconds", outcome.seconds.count()},
            {"steps_per_s", outcome.steps_per_second},
            {"sim_time", outcome.simulated_time},
            {"state_hash", outcome.state_hash}};
  for (const sim::Diagnostic& diagnostic : outcome.diagnostics) json[diagnostic.key] = diagnostic.value;
  json["metrics"] = Json::object();
  for (const sim::Diagnostic& metric : outcome.metrics) json["metrics"][metric.key] = metric.value;
  for (const sim::BodyReading& body : outcome.bodies) {
    json["bodies"][body.name] = {{"centre", to_json(body.centre)},
                                 {"velocity", to_json(body.velocity)},
                                 {"force", body.force ? to_json(*body.force) : Json()}};
  }
  if (!drawn) return json;

  json.update(app::to_json(drawn->pacing));
  json.update(Json{{"handoff", drawn->handoff},
                   {"renderer", drawn->renderer},
                   {"loop", name(drawn->settings.loop)},
                   {"pacing", name(drawn->settings.pacing)},
                   {"target_fps", drawn->status.target_rate.value},
                   {"smooth", drawn->settings.smooth},
                   {"display_sync", name(drawn->status.sync)},
                   {"refresh_hz", to_json(drawn->status.refresh_rate)},
                   {"quality", drawn->quality},
                   {"particles_drawn", drawn->particles_drawn},
                   {"clock", drawn->status.host_timed ? "host" : "device"},
                   {"host_cpu_percent", 100.0 * drawn->host_cpu_share}});
  return json;
}

void print_line(std::string_view label, const std::string& value) {
  fmt::print("  {:<15} {}\n", label, value);
}

void print_times(std::string_view label, const std::optional<Percentiles>& times) {
  if (times) print_line(label, describe(*times));
}

std::string describe_display(const PacerStatus& status) {
  switch (status.sync) {
    case DisplaySync::locked: return fmt::format("locked to {:.5g} Hz", status.refresh_rate.value_or(Hertz{}).value);
    case DisplaySync::variable: return "variable refresh";
    case DisplaySync::absent: return "nothing waited for vsync, so a timer paced the frames";
    default: return "its refreshes had not been found yet";
  }
}

std::string describe_size(const Outcome& outcome) {
  std::vector<std::string> parts;
  for (const auto& [count, noun] : {std::pair(outcome.particles, "particle"), {outcome.cells, "cell"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s"));
  }
  return join(parts, " and ");
}

void print_text(const Outcome& outcome, const std::optional<DrawnOutcome>& drawn) {
  fmt::print("{}: {} on {}\n", outcome.scene, describe_size(outcome), outcome.device);
  print_line("Steps", fmt::format("{} in {:.2f} s, {} a second", with_commas(outcome.steps), outcome.seconds.count(),
                                  brief(outcome.steps_per_second)));
  print_line("Simulated time", fmt::format("{:.6g}", outcome.simulated_time));
  for (const sim::Diagnostic& diagnostic : outcome.diagnostics) {
    print_line(diagnostic.label, fmt::format("{:.4g}", diagnostic.value));
  }
  for (const sim::Diagnostic& metric : outcome.metrics) print_line(metric.label, fmt::format("{:.6g}", metric.value));
  for (const sim::BodyReading& body : outcome.bodies) {
    if (!body.force) continue;
    const auto text = [](sim::Vector3 v) { return fmt::format("({:.4g}, {:.4g}, {:.4g})", v.x, v.y, v.z); };
    print_line(
        &body == outcome.bodies.data() ? "Bodies" : "",
        fmt::format("{} at {} m, {} m/s, {} N", body.name, text(body.centre), text(body.velocity), text(*body.force)));
  }
  print_line("State hash", outcome.state_hash);
  if (!drawn) return;

  const PacingSummary& pacing = drawn->pacing;
  print_line("Drawn by", fmt::format("{}, through {}", drawn->renderer, drawn->handoff));
  print_line("Frames", fmt::format("{}; of the last {}, {} late and {} stale", with_commas(pacing.frames),
                                   with_commas(pacing.judged_frames), with_commas(pacing.late_frames),
                                   with_commas(pacing.stale_frames)));
  if (pacing.rate && pacing.low_1_percent) {
    print_line("Rate", fmt::format("{:.1f} fps of {:.4g} asked; 1% low {:.1f} fps", pacing.rate->value,
                                   drawn->status.target_rate.value, pacing.low_1_percent->value));
  }
  print_times("Frame time", pacing.frame_time);
  if (drawn->status.sync != DisplaySync::off) print_line("Display", describe_display(drawn->status));
  print_times("Swap to screen", pacing.to_screen);
  print_times("Latency", pacing.latency);
  print_times("Animation error", pacing.animation_error);
  if (pacing.real_time_ratio) print_line("Played at", describe_speed(*pacing.real_time_ratio));
}

}  // namespace

Json to_json(const PacingSummary& pacing) {
  return {{"frames", pacing.frames},
          {"fresh_frames", pacing.fresh_frames},
          {"judged_frames", pacing.judged_frames},
          {"late_frames", pacing.late_frames},
          {"stale_frames", pacing.stale_frames},
          {"fps", to_json(pacing.rate)},
          {"low_1_percent_fps", to_json(pacing.low_1_percent)},
          {"frame_ms", to_json(pacing.frame_time)},
          {"latency_ms", to_json(pacing.latency)},
          {"to_screen_ms", to_json(pacing.to_screen)},
          {"animation_error_ms", to_json(pacing.animation_error)},
          {"real_time_ratio", pacing.real_time_ratio ? Json(*pacing.real_time_ratio) : Json()}};
}

std::string describe_speed(double real_time_ratio) {
  return fmt::format("{:.4g} of simulated time a second", real_time_ratio);
}

std::string describe(const Percentiles& times) {
  return fmt::format("{:.2f} ms median, {:.2f} ms p99, {:.2f} ms longest", times.p50.count(), times.p99.count(),
                     times.max.count());
}

Outcome outcome_of(const sim::Simulation& simulation, const DeviceInfo& device, const PacerStatus& status) {
  sim::Measurement last = simulation.measure();
  const std::span<const sim::FieldSpec> fields = simulation.scene().fields();
  const double seconds = status.stepping_time.count();
  return {.scene = simulation.scene().name,
          .device = device.name,
          .particles = simulation.count(),
          .cells = fields.empty() ? 0 : fields.front().size.cells(),
          .steps = simulation.steps_run(status.step),
          .overall_steps = simulation.overall_step(status.step),
          .seconds = status.stepping_time,
          .steps_per_second = seconds > 0.0 ? static_cast<double>(status.total_steps) / seconds : 0.0,
          .simulated_time = simulation.time_at(status.step),
          .state_hash = simulation.state_hash(),
          .diagnostics = std::move(last.diagnostics),
          .metrics = std::move(last.metrics),
          .bodies = simulation.bodies(status.step),
          .shortcomings = simulation.shortcomings()};
}

void print_summary(const Outcome& outcome, const std::optional<DrawnOutcome>& drawn, bool as_json) {
  for (const std::string& shortcoming : outcome.shortcomings) say("warning: " + shortcoming);
  if (as_json) {
    print_json(to_json(outcome, drawn));
  } else {
    print_text(outcome, drawn);
  }
}

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace substep::app
