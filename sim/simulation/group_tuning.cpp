#include "simulation/group_tuning.hpp"

#include "base/statistics.hpp"
#include "compute/cache.hpp"
#include "core/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace substep::sim {
namespace {

// It delays only the first start of a scene, and is long enough for an idle GPU to raise its clocks.
constexpr Milliseconds tuning_span{200.0};
constexpr std::size_t fewest_rounds = 4;
constexpr std::size_t most_rounds = 24;
constexpr Milliseconds slowest_tuned_step{25.0};  // The fewest rounds of six shapes then take 0.6 s.
constexpr std::uint64_t most_fixed_waves = 200;   // A wave is a fraction of a millisecond.
constexpr double least_gain = 0.02;               // Less is within the noise of the host's clock.

std::size_t shapes_of(const Pass& pass) {
  return pass.group_choice ? pass.group_choice->shapes.size() : 0;
}

void choose(const Pass& pass, std::size_t shape) {
  if (pass.group_choice) pass.group_choice->chosen = shape < shapes_of(pass) ? shape : 0;
}

// A change of the shapes on offer makes another key.
std::string describe_choices(const Passes& passes) {
  std::string text;
  for (const Pass& pass : passes) {
    text += fmt::format("\n{}:", pass.phase.name);
    if (!pass.group_choice) continue;
    for (const GroupShape shape : pass.group_choice->shapes) text += fmt::format(" {}x{}", shape.width, shape.height);
  }
  return text;
}

}  // namespace

bool worth_tuning(const Passes& passes) {
  std::uint64_t fixed_waves = 0;
  for (const Pass& pass : passes) {
    if (!pass.group_choice)
      fixed_waves += divide_up(pass.phase.tiles, std::max<std::uint64_t>(pass.phase.tiles_per_wave, 1));
  }
  return fixed_waves <= most_fixed_waves &&
         std::ranges::any_of(passes, [](const Pass& pass) { return shapes_of(pass) > 1; });
}

// A pass is never repeated by itself, since it may rely on those before it, and would find its data in the cache.
std::vector<ShapeTimes> time_shapes(const Passes& passes, const TimePass& time_pass) {
  std::vector<ShapeTimes> times(passes.size());
  Seconds spent{};
  for (std::size_t index = 0; index < passes.size(); ++index) spent += time_pass(index);
  if (spent > slowest_tuned_step) return times;

  std::size_t most_shapes = 0;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    times[index].resize(shapes_of(passes[index]));
    most_shapes = std::max(most_shapes, times[index].size());
  }
  for (std::size_t round = 0; round < fewest_rounds || (round < most_rounds && spent < tuning_span); ++round) {
    for (std::size_t shape = 0; shape < most_shapes; ++shape) {
      for (std::size_t index = 0; index < passes.size(); ++index) {
        choose(passes[index], shape);
        const Seconds time = time_pass(index);
        if (shape < times[index].size()) times[index][shape].push_back(time);
        spent += time;
      }
    }
  }
  for (const Pass& pass : passes) choose(pass, 0);
  return times;
}

// Each time is compared with the usual shape's in the same round, since clocks rise and the state develops. Winning
// three rounds in four rules out luck on a device that has other work.
std::size_t best_shape(const ShapeTimes& times) {
  std::size_t best = 0;
  double best_ratio = 1.0 - least_gain;
  for (std::size_t shape = 1; shape < times.size(); ++shape) {
    std::vector<double> ratios(times[shape].size());
    std::ranges::transform(times[shape], times[0], ratios.begin(), std::divides());
    if (const double ratio = percentile(ratios, 0.5); ratio < best_ratio && percentile(ratios, 0.75) < 1.0) {
      best = shape;
      best_ratio = ratio;
    }
  }
  return best;
}

// On the host's clock, since some drivers' timestamps are wrong.
TimePass pass_timer(Workload& workload, cl_command_queue queue) {
  return [&workload, queue, phases = workload.phases(), step = std::uint64_t{0}](std::size_t index) mutable {
    const Instant begun = host_now();
    workload.enqueue(queue, {.step = step, .phase = index, .tiles = phases.at(index).tiles});
    finish(queue);
    if (index + 1 == phases.size()) ++step;
    return Seconds(host_now() - begun);
  };
}

bool choose_shapes(const Passes& passes, const DeviceInfo& device, const std::string& subject,
                   const TimePass& time_pass) {
  if (!worth_tuning(passes)) return false;
  const KeptMeasurement kept(device, fmt::format("work-groups of {}{}", subject, describe_choices(passes)));
  if (kept.path().empty()) return false;

  std::optional<std::vector<double>> numbers = kept.read(passes.size());  // Counted from 1, as they must be positive.
  const bool measures = !numbers;
  if (measures) {
    numbers.emplace();
    for (const ShapeTimes& times : time_shapes(passes, time_pass))
      numbers->push_back(static_cast<double>(best_shape(times) + 1));
    kept.write(*numbers);
  }
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const double shape = std::clamp(numbers->at(index) - 1.0, 0.0, static_cast<double>(shapes_of(passes[index])));
    choose(passes[index], static_cast<std::size_t>(shape));
  }
  return measures;
}

}  // namespace substep::sim
