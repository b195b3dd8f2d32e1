// The real frame loop behind models of desktop displays. The display's own record says what was missed.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "bench/modelled_screen.hpp"
#include "common/scene_setup.hpp"
#include "run/frame_loop.hpp"
#include "telemetry/frame_tally.hpp"

#include <substep/error.hpp>

#include <cmath>

namespace substep::app {
namespace {

using validation::DisplayKind;

constexpr Hertz usual_refresh{59.94};

struct Watched {
  Outcome outcome;
  DrawnOutcome drawn;
  validation::DisplayModel::Tally seen;
  double steps_per_second = 0.0;  ///< After the first second, as the other figures are.
  double quality_changes = 0.0;
};

Watched watch(Bench& bench, const sim::Scene& scene, RunCommand command, std::optional<DisplayKind> kind, Hertz rate) {
  std::optional<ModelledScreen> screen;
  if (kind) screen.emplace(*bench.graphics().surface, *kind, rate);
  command.vsync = kind ? Vsync::on : Vsync::off;
  command.rate = kind ? screen->display().stated_rate() : rate;
  *command.seconds += FrameTally::warm_up;

  Watched watched;
  Seconds judged{};
  std::optional<std::pair<render::Quality, std::size_t>> detail;
  std::optional<FrameLoop> frame_loop;
  const auto on_frame = [&](const FrameRecord& record) {
    const std::pair now(frame_loop->detail().quality, frame_loop->detail().stride);
    watched.quality_changes += std::exchange(detail, now).value_or(now) != now ? 1.0 : 0.0;
    if (record.time < FrameTally::warm_up || !record.frame_time) return;
    watched.steps_per_second += static_cast<double>(record.steps);
    judged += *record.frame_time;
  };
  frame_loop.emplace(bench.graphics(), scene, command,
                     RunHooks{.on_frame = on_frame, .surface = kind ? &*screen : nullptr});
  const Instant start = host_now();
  frame_loop->run();
  if (const auto fault = frame_loop->simulation().fault()) throw Error(*fault);

  watched.steps_per_second /= judged.count();
  watched.outcome = frame_loop->outcome();
  watched.drawn = frame_loop->drawn_outcome();
  if (kind) watched.seen = screen->display().tally(start + FrameTally::warm_up);
  return watched;
}

double error_ms(const Watched& watched, Milliseconds Percentiles::*which) {
  const std::optional<Percentiles>& errors = watched.drawn.pacing.animation_error;
  return errors ? ((*errors).*which).count() : std::nan("");
}

void bench_vsync_at(Bench& bench, const Report& report, Hertz rate) {
  const bool gpu = bench.device().kind == DeviceKind::gpu;
  const std::uint64_t particles = !gpu ? 2048 : rate.value < 100.0 ? 65'536 : 16'384;
  const sim::Scene scene = set_up_scene({.particles = particles, .assignments = {"camera.spin=20"}});
  RunCommand brief = bench.run_command();
  brief.seconds = std::min(*brief.seconds, Seconds{8.0});
  const double offscreen = watch(bench, scene, brief, std::nullopt, rate).steps_per_second;

  for (const DisplayKind kind : bench.command().displays) {
    const Watched run = watch(bench, scene, bench.run_command(), kind, rate);
    const std::vector<double>& waits = run.seen.refreshes_to_screen;
    report(
        {{"display", std::string(validation::display_kind_names.at(static_cast<std::size_t>(kind)))},
         {"hz", rate.value},
         {"found_hz", run.drawn.status.refresh_rate.value_or(Hertz{std::nan("")}).value},
         {"missed_percent", 100.0 * run.seen.missed / run.seen.refreshes},
         {"to_screen_p99", percentile(waits, 0.99)},
         {"to_screen_max", percentile(waits, 1.0)},
         {"over_one", static_cast<double>(std::count_if(waits.begin(), waits.end(), [](double w) { return w > 1; }))},
         {"quality_changes", run.quality_changes},
         {"of_offscreen_percent", 100.0 * run.steps_per_second / offscreen},
         {"error_p99_ms", error_ms(run, &Percentiles::p99)}});
  }
}

}  // namespace

void bench_vsync(Bench& bench, const Report& report) {
  const bool gpu = bench.device().kind == DeviceKind::gpu;
  std::vector<Hertz> rates = gpu ? std::vector<Hertz>{usual_refresh, {143.86}, {239.76}} : std::vector<Hertz>{{29.97}};
  if (const std::optional<Hertz> rate = bench.command().refresh_rate) rates = {*rate};
  for (const Hertz rate : rates) bench_vsync_at(bench, report, rate);
}

// Every scene as it ships, and then one whose step is longer than a frame.
void bench_motion(Bench& bench, const Report& report) {
  const bool gpu = bench.device().kind == DeviceKind::gpu;
  const Hertz rate = bench.command().refresh_rate.value_or(gpu ? usual_refresh : Hertz{29.97});
  std::vector<SceneOptions> jobs;
  for (const std::string& name : sim::built_in_scenes()) jobs.push_back({.scene = name});
  jobs.push_back({.particles = gpu ? 262'144 : 16'384, .assignments = {"gravity.method=direct"}});

  for (const SceneOptions& job : jobs) {
    const sim::Scene scene = set_up_scene(job);
    if (scene.precision() == sim::Precision::float64 && !bench.device().double_precision) continue;
    const Watched smooth = watch(bench, scene, bench.run_command(), DisplayKind::blocking, rate);
    RunCommand command = bench.run_command();
    command.smooth = false;
    command.seconds = std::min(*command.seconds, Seconds{2.0});
    const Watched raw = watch(bench, scene, command, DisplayKind::blocking, rate);
    const bool realtime = smooth.drawn.settings.pacing == Pacing::realtime;
    report({{"scene", job.scene},
            {"particles", static_cast<double>(smooth.outcome.particles)},
            {"speed", realtime ? smooth.drawn.settings.speed : std::nan("")},
            {"real_time_ratio", smooth.drawn.pacing.real_time_ratio.value_or(std::nan(""))},
            {"missed_percent", 100.0 * smooth.seen.missed / smooth.seen.refreshes},
            {"error_p50_ms", error_ms(smooth, &Percentiles::p50)},
            {"error_p99_ms", error_ms(smooth, &Percentiles::p99)},
            {"error_max_ms", error_ms(smooth, &Percentiles::max)},
            {"unsmoothed_p99_ms", error_ms(raw, &Percentiles::p99)}});
  }
}

// Flat out within each frame, where any cost shows in the steps. The two take turns, so that a drifting clock weighs on
// both alike.
void bench_smoothing_cost(Bench& bench, const Report& report) {
  constexpr int turns = 2;
  const bool gpu = bench.device().kind == DeviceKind::gpu;
  for (const SceneOptions& job : {SceneOptions{.particles = gpu ? 65'536 : 2048},
                                  SceneOptions{.scene = "flock", .particles = gpu ? 1'048'576 : 8192}}) {
    const sim::Scene scene = set_up_scene(job);
    RunCommand command = bench.run_command();
    command.pacing = Pacing::fill;
    command.rate = bench.command().refresh_rate.value_or(*command.rate);
    *command.seconds /= turns;
    std::array<double, 2> rates{};
    for (std::size_t turn = 0; turn < turns * rates.size(); ++turn) {
      command.smooth = turn % 2 == 1;
      rates.at(turn % 2) += watch(bench, scene, command, std::nullopt, *command.rate).steps_per_second / turns;
    }
    report({{"scene", job.scene},
            {"particles", static_cast<double>(*job.particles)},
            {"unsmoothed_steps_per_s", rates[0]},
            {"cost_percent", 100.0 * (1.0 - rates[1] / rates[0])}});
  }
}

}  // namespace substep::app
