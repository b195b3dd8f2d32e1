// Thousands of tiny copies, each timed by the device and by the host.

#include "base/statistics.hpp"
#include "compute/events.hpp"
#include "doctor/experiment.hpp"
#include "pacing/cost_model.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

constexpr std::size_t most_copies = 20'000;  // Leaves 20 samples beyond the 99.9th percentile.

// Far beyond the usual, and long enough to matter in a frame.
double count_outliers(const std::vector<double>& times) {
  const double bound = std::max(10 * percentile(times, 0.5), 1.0);
  return static_cast<double>(std::count_if(times.begin(), times.end(), [&](double time) { return time > bound; }));
}

Row distribution(const char* clock, const std::vector<double>& times) {
  const auto at = [&](double fraction) { return times.empty() ? std::nan("") : percentile(times, fraction); };
  return {{"clock", clock},
          {"copies", static_cast<double>(times.size())},
          {"p50_ms", at(0.5)},
          {"p99_ms", at(0.99)},
          {"p99_9_ms", at(0.999)},
          {"max_ms", at(1.0)},
          {"outliers", count_outliers(times)}};
}

// What the Pacer would expect of the next copy, after each of these.
std::vector<double> estimates_after(const std::vector<double>& times) {
  CostModel model{StepLayout({Phase{}})};
  const Work copy{.from = {}, .to = {.step = 1}};
  std::vector<double> estimates;
  for (const double time : times) {
    model.learn(copy, Milliseconds{time});
    estimates.push_back(model.usual_cost(copy)->count());
  }
  return estimates;
}

}  // namespace

Finding examine_tiny_copy(const ExperimentContext& context) {
  const std::size_t bytes = context.bytes().value_or(4);
  const cl::Buffer from = context.buffer(bytes);
  const cl::Buffer to = context.buffer(bytes);
  std::vector<double> on_host;
  std::vector<double> on_device;
  std::size_t contradictions = 0;
  context.queue().enqueueCopyBuffer(from, to, 0, 0, bytes);  // The first may have things to set up.
  context.queue().finish();
  for (const Instant begun = host_now(); on_host.size() < most_copies && host_now() - begun < context.duration();) {
    cl::Event event;
    const Milliseconds host = time_of([&] {
      context.queue().enqueueCopyBuffer(from, to, 0, 0, bytes, nullptr, &event);
      context.queue().finish();
    });
    on_host.push_back(host.count());
    const std::optional<ReadTimes> device = read_times(event);
    if (device) on_device.push_back(device->transfer.count());
    if (!device || device->transfer > host + Milliseconds{0.01}) ++contradictions;
  }

  const auto outliers = static_cast<std::size_t>(count_outliers(on_host));
  Finding finding{
      .status = Finding::reproduced_if(outliers > 0 || contradictions > 0),
      .tables = {{"copies",
                  {distribution("device, start to end", on_device), distribution("host, enqueue to finish", on_host),
                   distribution("Substep's estimate of that", estimates_after(on_host))}}},
      .verdict = fmt::format(
          "of {} copies, {} were outliers on the host's clock and {} on the device's; the longest took {}.",
          on_host.size(), outliers, count_outliers(on_device), plain_ms(Milliseconds{percentile(on_host, 1.0)}))};
  if (contradictions > 0) {
    finding.verdict += fmt::format(" {} device times were missing or longer than the host saw.", contradictions);
    finding.advice = "Do not trust this driver's profiling without the host's clock beside it.";
  } else if (outliers > 0) {
    finding.advice =
        "The driver or the system paused; the copy is not slow. Judge by the median, and believe a slow sample only "
        "when the next one agrees.";
  }
  return finding;
}

}  // namespace substep::app
