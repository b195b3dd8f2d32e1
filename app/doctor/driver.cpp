// What the driver's calls cost, and whether what it says can be believed.

#include "base/clock.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "common/handoff_cost.hpp"
#include "compute/events.hpp"
#include "doctor/experiment.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>

namespace substep::app {
namespace {

// Short beside the 1 ms at which a callback counts as late.
constexpr Milliseconds poll_interval{0.05};

// In microseconds each, over runs of empty launches.
template <typename After>
double launch_cost(const ExperimentContext& context, bool with_event, After after) {
  cl::Kernel empty(context.program(), "spin");
  const cl::Buffer unused = context.buffer(sizeof(float));
  set_arguments(empty, unused, cl_uint{0});
  std::vector<double> costs;
  for (const Instant begun = host_now(); costs.empty() || host_now() - begun < context.duration() / 20;) {
    const Instant run_begun = host_now();
    int launches = 0;
    for (; launches < 500 && (launches == 0 || host_now() - run_begun < context.duration() / 20); ++launches) {
      cl::Event event;
      launch(context.queue()(), empty, {}, with_event ? &event() : nullptr);
      after();
    }
    context.queue().finish();
    costs.push_back(1000.0 * (host_now() - run_begun).count() / launches);
  }
  return percentile(costs, 0.5);
}

// How far the device's clock runs for each second of the host's, from one enqueue to a later one. NaN if its
// timestamps are missing or out of order.
double clock_rate(const ExperimentContext& context, const SyntheticLoad& load) {
  std::array<std::pair<Instant, CommandTimes>, 2> stamps;
  for (auto& [host, device] : stamps) {
    sleep_for(Milliseconds{200.0});
    cl::Event event;
    host = host_now();
    load.run(&event());
    context.queue().finish();
    device = command_times(event);
    if (device.queued == 0 || device.started == 0 || device.ended < device.started) return std::nan("");
  }
  const Milliseconds on_device = between(stamps[0].second.queued, stamps[1].second.queued);
  return on_device / (stamps[1].first - stamps[0].first);
}

// How much later a completion callback runs than polling sees the same event.
Milliseconds callback_delay(const ExperimentContext& context, const SyntheticLoad& load) {
  using Moment = std::shared_ptr<std::atomic<Instant>>;  // The callback may outlive any wait for it.
  const auto on_complete = [](cl_event /*event*/, cl_int /*status*/, void* data) {
    const std::unique_ptr<Moment> moment(static_cast<Moment*>(data));
    **moment = host_now();
  };
  std::vector<double> delays(9);
  for (double& delay : delays) {
    const Moment called = std::make_shared<std::atomic<Instant>>();
    cl::Event event;
    load.run(&event());
    event.setCallback(CL_COMPLETE, on_complete, new Moment(called));
    context.queue().flush();
    while (!has_finished(event)) sleep_for(poll_interval);
    const Instant polled = host_now();
    while (called->load() == Instant() && host_now() - polled < Seconds{0.5}) sleep_for(poll_interval);
    delay = std::max((called->load() == Instant() ? host_now() : called->load()) - polled, Milliseconds{}).count();
  }
  return Milliseconds{percentile(delays, 0.5)};
}

// The share of a core that the calling thread uses inside clFinish.
double spin_share(const ExperimentContext& context, const SyntheticLoad& load) {
  for (int step = 0; step < 80; ++step) load.run();
  const auto before = thread_cpu_time();
  const Milliseconds waited = time_of([&] { context.queue().finish(); });
  return (thread_cpu_time() - before) / waited;
}

void add_handoffs(const ExperimentContext& context, Finding& finding) {
  if (context.graphics() == nullptr) {
    finding.verdict += " The hand-offs need OpenGL, and were skipped.";
    return;
  }
  SyntheticLoad large = context.load(Milliseconds{0.1}, context.bytes().value_or(8U << 20U));
  SyntheticLoad tiny = context.load(Milliseconds{0.1}, sizeof(cl_uint));
  std::vector<Row> rows;
  for (const Interop::Verdict& verdict : context.graphics()->interop.verdicts()) {
    if (verdict.obstacle) {
      finding.verdict += fmt::format(" No {} hand-off: {}.", name(verdict.path), *verdict.obstacle);
    } else {
      rows.push_back(
          measure_handoff(*context.graphics(), verdict.path, {.workload = large, .tiny = tiny, .snapshots = 31}));
    }
  }
  finding.tables.emplace_back("handoffs", std::move(rows));
}

}  // namespace

Finding examine_driver(const ExperimentContext& context) {
  const SyntheticLoad load = context.load(Milliseconds{2.5});
  const double plain = launch_cost(context, false, [] {});
  const double with_event = launch_cost(context, true, [] {});
  const double rate = clock_rate(context, load);
  const bool clock_agrees = std::abs(rate - 1.0) < 0.1;
  const Milliseconds delay = callback_delay(context, load);
  const double spin = spin_share(context, load);

  const auto row = [](const char* measure, double value, const char* unit) -> Row {
    return {{"measure", measure}, {"value", value}, {"unit", unit}};
  };
  Finding finding{
      .tables = {{"calls",
                  {row("launch", plain, "us"), row("launch with an event", with_event, "us"),
                   row("launch and flush", launch_cost(context, false, [&] { context.queue().flush(); }), "us"),
                   row("launch and finish", launch_cost(context, false, [&] { context.queue().finish(); }), "us"),
                   row("device clock over host clock", rate, "x"),
                   row("callback, later than polling", delay.count(), "ms"),
                   row("host CPU inside clFinish", 100.0 * spin, "%")}}},
      .verdict = fmt::format("a launch costs {} us, and timestamps {}.", brief(plain),
                             clock_agrees       ? "agree with the host's clock"
                             : std::isnan(rate) ? "are missing or out of order"
                                                : "are in the wrong unit")};
  std::vector<std::string> advice;
  if (!clock_agrees) advice.emplace_back("Time on the host's clock.");
  if (with_event > 1.5 * plain) advice.emplace_back("Events are costly: time batches, and sample single kernels.");
  if (delay > Milliseconds{1.0})
    advice.push_back(fmt::format("Callbacks come {} late: never pace on them.", plain_ms(delay)));
  if (spin > 0.5) advice.emplace_back("clFinish spins a core: flush, then poll with short sleeps.");
  finding.advice = join(advice, " ");
  add_handoffs(context, finding);
  return finding;
}

}  // namespace substep::app
