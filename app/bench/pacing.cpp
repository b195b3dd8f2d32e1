// The real frame loop, overlay on, beside the same scene flat out on the same device.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "run/frame_loop.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <random>

namespace substep::app {
namespace {

using Counts = std::vector<std::uint64_t>;

struct Job {
  std::string scene = "galaxy";
  std::optional<std::uint64_t> particles;
  std::optional<Hertz> rate;
  Loop loop = Loop::adaptive;
  std::optional<std::uint64_t> fixed_steps;
};

sim::Scene scene_of(const Job& job) {
  return set_up_scene({.scene = job.scene, .particles = job.particles, .assignments = {"camera.spin=20"}});
}

// A step that is under way counts by its share, which matters when there are only a few.
double steps_per_second(const PacerStatus& status) {
  return (static_cast<double>(status.step) + status.step_progress) / status.stepping_time.count();
}

double flat_out_rate(Bench& bench, const Job& job) {
  const Compute compute(bench.graphics().interop.compute().device());  // A context of its own, as `simulate` has.
  const sim::Simulation simulation(compute, scene_of(job));
  Pacer pacer(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false});
  const Seconds length = std::min(bench.command().seconds, Seconds{4.0});
  double rate = 0.0;
  pacer.run_flat_out(std::numeric_limits<std::uint64_t>::max(), [&](const PacerStatus& status) {
    // Only some steps measure the energy, so slow ones run on until those have their usual share.
    if (status.stepping_time < (status.step < 16 ? bench.command().seconds : length)) return true;
    if (rate == 0.0) rate = steps_per_second(status);
    return false;
  });
  return rate;
}

double percent(std::uint64_t part, std::uint64_t whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

struct PacedRun {
  Row row;
  double late_percent = 0.0;
};

PacedRun run_paced(Bench& bench, const Job& job, double flat_out) {
  RunCommand command = bench.run_command();
  command.rate = job.rate ? job.rate : command.rate;
  command.loop = job.loop;
  command.steps_per_frame = job.fixed_steps;
  if (job.fixed_steps) command.pacing = Pacing::fixed;
  FrameLoop frame_loop(bench.graphics(), scene_of(job), command);
  frame_loop.run();

  const Outcome outcome = frame_loop.outcome();
  const DrawnOutcome drawn = frame_loop.drawn_outcome();
  const PacingSummary& pacing = drawn.pacing;
  const double late_percent = percent(pacing.late_frames, pacing.judged_frames);
  const Row row{{"scene", job.scene},
                {"particles", static_cast<double>(outcome.particles)},
                {"drawn", static_cast<double>(drawn.particles_drawn)},
                {"target_hz", command.rate->value},
                {"fps", pacing.rate ? pacing.rate->value : std::nan("")},
                {"late_percent", late_percent},
                {"stale_percent", percent(pacing.stale_frames, pacing.judged_frames)},
                {"frame_p99_ms", pacing.frame_time ? pacing.frame_time->p99.count() : std::nan("")},
                {"latency_p99_ms", pacing.latency ? pacing.latency->p99.count() : std::nan("")},
                {"steps_per_s", outcome.steps_per_second},
                {"kept_percent", 100.0 * outcome.steps_per_second / flat_out},
                {"host_cpu_percent", 100.0 * drawn.host_cpu_share}};
  return {row, late_percent};
}

bool on_gpu(Bench& bench) {
  return bench.graphics().interop.compute().device().kind == DeviceKind::gpu;
}

/// Runs each slice of a workload several times, so that its cost can be changed behind the Pacer's back.
class RepeatedWorkload final : public Workload {
 public:
  void wrap(Workload& inner) { inner_ = &inner; }
  void set_repeats(int repeats) { repeats_ = repeats; }

  [[nodiscard]] std::vector<Phase> phases() const override { return inner_->phases(); }
  [[nodiscard]] std::size_t snapshot_bytes() const override { return inner_->snapshot_bytes(); }
  void enqueue_snapshot(cl_command_queue queue, cl_mem target) override { inner_->enqueue_snapshot(queue, target); }
  [[nodiscard]] std::vector<Readback*> observe(cl_command_queue queue) override { return inner_->observe(queue); }
  void enqueue(cl_command_queue queue, const Slice& slice) override {
    for (int count = slice.phase == 0 ? repeats_.load() : 1; count > 0; --count) inner_->enqueue(queue, slice);
  }

 private:
  Workload* inner_ = nullptr;
  std::atomic<int> repeats_ = 1;
};

struct Recovery {
  double periods_missed = 0.0;
  double frames_to_settle = 0.0;  ///< Until steps take within 10% of the budget for five frames running.
};

Recovery recovery_in(std::span<const FrameRecord> frames) {
  Recovery recovery;
  const auto settled = [](const FrameRecord& r) { return r.budget && std::abs(r.simulation / *r.budget - 1.0) <= 0.1; };
  for (const FrameRecord& record : frames) {
    if (record.late()) recovery.periods_missed += std::ceil(*record.frame_time / record.period - 1.2);
  }
  const auto calm = std::search_n(frames.begin(), frames.end(), 5, true,
                                  [&](const FrameRecord& record, bool) { return settled(record); });
  recovery.frames_to_settle = static_cast<double>(calm - frames.begin());
  return recovery;
}

}  // namespace

void bench_pacing(Bench& bench, const Report& report) {
  const std::vector<Job> jobs =
      on_gpu(bench) ? std::vector<Job>{{.particles = 4096},
                                       {.particles = 65'536},
                                       {.particles = 1'048'576},
                                       {.particles = 16'384, .rate = Hertz{144.0}},
                                       {.particles = 16'384, .rate = Hertz{240.0}},
                                       {.scene = "solar-system"}}
                    : std::vector<Job>{{.particles = 4096}, {.particles = 32'768}, {.scene = "solar-system"}};
  for (const Job& job : jobs) {
    if (job.scene == "solar-system" && !bench.device().double_precision) continue;
    report(run_paced(bench, job, flat_out_rate(bench, job)).row);
  }
}

// At their default sizes and in their own pacing modes, from the start.
void bench_scenes(Bench& bench, const Report& report) {
  for (const std::string name :
       {"collision", "dam-break", "wave-tank", "hourglass", "ball-pit", "particle-life", "flock", "fireflies"}) {
    FrameLoop frame_loop(bench.graphics(), scene_of({.scene = name}), bench.run_command());
    frame_loop.run();
    const PacingSummary pacing = frame_loop.drawn_outcome().pacing;
    const Outcome outcome = frame_loop.outcome();
    if (const auto fault = frame_loop.simulation().fault()) throw Error(*fault);
    report({{"scene", name},
            {"particles", static_cast<double>(outcome.particles)},
            {"late_percent", percent(pacing.late_frames, pacing.judged_frames)},
            {"stale_percent", percent(pacing.stale_frames, pacing.judged_frames)},
            {"steps_per_s", outcome.steps_per_second},
            {"sim_time_per_s", outcome.simulated_time / outcome.seconds.count()}});
  }
}

void bench_loops(Bench& bench, const Report& report) {
  for (const std::uint64_t particles : on_gpu(bench) ? Counts{4096, 65'536, 262'144} : Counts{4096}) {
    Job job{.particles = particles};
    const double flat_out = flat_out_rate(bench, job);
    for (const Loop loop : {Loop::adaptive, Loop::wall_clock, Loop::finish_each, Loop::finish_batch}) {
      job.loop = loop;
      Row row = run_paced(bench, job, flat_out).row;
      row.front() = {"loop", std::string(name(loop))};
      report(row);
    }
  }
}

// The adaptive budget, and then what a person tuning by hand would try: from the steps that fill a frame, fewer and
// fewer until frames are on time.
void bench_fixed(Bench& bench, const Report& report) {
  Job job{.particles = on_gpu(bench) ? 65'536 : 4096};
  const double flat_out = flat_out_rate(bench, job);
  const auto measure_lateness = [&] {
    auto [row, late_percent] = run_paced(bench, job, flat_out);
    row.front() = {"steps_per_frame", job.fixed_steps ? std::to_string(*job.fixed_steps) : "adaptive"};
    report(row);
    return late_percent;
  };
  measure_lateness();
  const auto filling = static_cast<std::int64_t>(flat_out / bench.run_command().rate->value);
  for (std::int64_t steps = filling; steps > 0; steps -= filling / 12 + 1) {
    job.fixed_steps = steps;
    if (measure_lateness() <= 0.1) break;
  }
}

// Runs with and without take turns, so that a drifting clock weighs on both alike.
void bench_overhead(Bench& bench, const Report& report) {
  constexpr int turns = 7;
  const std::filesystem::path stem =
      std::filesystem::temp_directory_path() / fmt::format("substep-{:08x}", std::random_device()());
  const auto rate = [&](std::uint64_t particles, bool instrumented) {
    RunCommand command = bench.run_command();
    *command.seconds /= turns;
    command.overlay = instrumented;
    if (instrumented) {
      command.capture = stem.string() + ".csv";
      command.trace = stem.string() + ".json";
    }
    FrameLoop frame_loop(bench.graphics(), scene_of({.particles = particles}), command);
    frame_loop.run();
    for (const auto& path : {command.capture, command.trace}) {
      if (path) std::filesystem::remove(*path);
    }
    return frame_loop.outcome().steps_per_second;
  };
  for (const std::uint64_t particles : on_gpu(bench) ? Counts{4096, 65'536} : Counts{4096}) {
    std::vector<double> bare;
    std::vector<double> costs;
    for (int turn = 0; turn < turns; ++turn) {
      bare.push_back(rate(particles, false));
      costs.push_back(100.0 * (1.0 - rate(particles, true) / bare.back()));
    }
    report({{"scene", "galaxy"},
            {"particles", static_cast<double>(particles)},
            {"bare_steps_per_s", percentile(bare, 0.5)},
            {"cost_percent", percentile(costs, 0.5)},
            {"least_cost_percent", percentile(costs, 0.0)},
            {"most_cost_percent", percentile(costs, 1.0)}});
  }
}

// The cost changes once a second, in turn up and down, and the worst of each kind is reported.
void bench_cost_jump(Bench& bench, const Report& report) {
  RunCommand command = bench.run_command();
  const auto interval = static_cast<std::size_t>(std::max(command.rate->value, 60.0));
  const std::size_t jumps = 2 * std::max<std::size_t>(static_cast<std::size_t>(command.seconds->count() / 2), 1);
  command.seconds.reset();
  command.frames = (jumps + 1) * interval;

  RepeatedWorkload repeated;
  std::vector<FrameRecord> frames;
  FrameLoop frame_loop(bench.graphics(), scene_of({.particles = on_gpu(bench) ? 65'536 : 4096}), command,
                       {.wrapper = [&](Workload& solver) -> Workload& {
                          repeated.wrap(solver);
                          return repeated;
                        },
                        .on_frame =
                            [&](const FrameRecord& record) {
                              frames.push_back(record);
                              repeated.set_repeats(frames.size() / interval % 2 == 1 ? 4 : 1);
                            }});
  frame_loop.run();
  if (frames.size() < *command.frames) return;

  for (const std::size_t first : {1U, 2U}) {
    Recovery worst;
    for (std::size_t jump = first; jump <= jumps; jump += 2) {
      const Recovery recovery = recovery_in(std::span(frames).subspan(jump * interval, interval));
      worst = {std::max(worst.periods_missed, recovery.periods_missed),
               std::max(worst.frames_to_settle, recovery.frames_to_settle)};
    }
    report({{"step_cost", first == 1 ? "fourfold" : "a quarter"},
            {"jumps", static_cast<double>(jumps) / 2},
            {"periods_missed", worst.periods_missed},
            {"frames_to_settle", worst.frames_to_settle}});
  }
}

}  // namespace substep::app
