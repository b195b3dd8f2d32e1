#include "simulation/count_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace substep::sim {
namespace {

// The share of a device's time that steps get in a 60 Hz window. The rest goes to drawing, which beside a CPU device is
// usually done in software on the same cores.
constexpr double gpu_step_share = 0.8;
constexpr double cpu_step_share = 0.5;

// A trial gives the fastest steps, and a run has average ones. Faster displays and hot laptops take their toll too.
constexpr double speed_margin = 1.15;

// However long the time step, there is a new state for every frame at 60 Hz.
constexpr double fewest_steps_per_second = 60.0;
// With no stated speed, two or three steps a frame keep a scene moving.
constexpr double unstated_steps_per_second = 150.0;

// Enough to fill a large GPU, while all pairs of them take an integrated one no more than a tenth of a second.
constexpr std::size_t first_gpu_count = 65'536;
constexpr std::size_t first_cpu_count = 4096;
// Software on two cores draws about this many at 30 Hz. With a cheap kernel, drawing more would starve the steps.
constexpr std::size_t largest_cpu_count = 16'384;

// Each trial delays a first start, and may need a program built. Two or three are usual.
constexpr std::size_t most_trials = 5;
// A user's kernel may look at all pairs, so a trial this many times larger may cost the square of it.
constexpr double longest_leap = 16.0;
// The least growth believed of a cost that launches dominate. It keeps the next guess finite.
constexpr double least_growth = 0.1;

}  // namespace

std::size_t round_count(double count) {
  const auto whole = std::max<std::size_t>(static_cast<std::size_t>(count), 1);
  const std::size_t power = std::bit_floor(whole);
  return power + (whole & power / 2);
}

CountSearch::CountSearch(const CountRule& rule, DeviceKind device, std::optional<double> speed, std::size_t limit)
    : rule_(rule), speed_(speed), share_(device == DeviceKind::gpu ? gpu_step_share : cpu_step_share) {
  const bool gpu = device == DeviceKind::gpu;
  const std::size_t largest = gpu ? rule.largest : std::min(rule.largest, largest_cpu_count);
  rule_.largest = round_count(static_cast<double>(std::min(largest, limit)));
  rule_.smallest = std::min(rule.smallest, rule_.largest);
  first_count_ = std::clamp(gpu ? first_gpu_count : first_cpu_count, rule_.smallest, rule_.largest);
}

double CountSearch::step_rate(const CountTrial& trial) const {
  return share_ / (trial.step.count() * rule_.developed_cost);
}

double CountSearch::load(const CountTrial& trial) const {
  const double needed =
      speed_ ? std::max(*speed_ / trial.time_step, fewest_steps_per_second) : unstated_steps_per_second;
  return speed_margin * needed / step_rate(trial);
}

std::optional<double> CountSearch::short_speed(const CountTrial& trial) const {
  const double played = step_rate(trial) * trial.time_step;
  return speed_ && played < *speed_ ? std::optional(played) : std::nullopt;
}

bool CountSearch::allows(double count) const {
  return count >= static_cast<double>(rule_.smallest) && count <= static_cast<double>(rule_.largest);
}

std::string CountSearch::terms() const {
  return fmt::format("{} to {} particles, growth {:.3g}, developed cost {}, share {}, margin {}, speed {}",
                     rule_.smallest, rule_.largest, rule_.growth, rule_.developed_cost, share_, speed_margin,
                     speed_.value_or(0.0));
}

// The load is taken as a power of the count: the one between two trials where there are two to go by, else the rule's.
std::optional<std::size_t> CountSearch::next_count(const std::vector<CountTrial>& by_count) const {
  const auto growth_between = [&](const CountTrial& fewer, const CountTrial& more) {
    const double ratio = static_cast<double>(more.count) / static_cast<double>(fewer.count);
    return std::max(std::log(load(more) / load(fewer)) / std::log(ratio), least_growth);
  };
  const auto guess_from = [&](const CountTrial& trial, double growth) {
    const double leap = std::min(std::pow(load(trial), -1.0 / growth), longest_leap);
    return std::clamp(round_count(leap * static_cast<double>(trial.count)), rule_.smallest, rule_.largest);
  };

  const auto too_slow =
      std::find_if(by_count.begin(), by_count.end(), [&](const CountTrial& trial) { return load(trial) > 1.0; });
  if (too_slow == by_count.begin()) {
    if (too_slow->count == rule_.smallest) return std::nullopt;
    if (by_count.size() + 1 == most_trials) return rule_.smallest;
    return guess_from(*too_slow, by_count.size() > 1 ? growth_between(by_count[0], by_count[1]) : rule_.growth);
  }
  const CountTrial& holding = *std::prev(too_slow);
  const bool bounded = too_slow != by_count.end();
  const std::size_t guess = guess_from(holding, bounded ? growth_between(holding, *too_slow) : rule_.growth);
  return guess > holding.count && (!bounded || guess < too_slow->count) ? std::optional(guess) : std::nullopt;
}

// Where no count holds the speed and launches are the cost, fewer particles would gain nothing.
CountTrial CountSearch::best_of(const std::vector<CountTrial>& by_count) const {
  const double least = load(by_count.front());
  const double bound = least <= 1.0 ? 1.0 : least * speed_margin;
  return *std::find_if(by_count.rbegin(), by_count.rend(),
                       [&](const CountTrial& trial) { return load(trial) <= bound; });
}

CountTrial CountSearch::find(const RunTrial& run, const std::optional<CountTrial>& similar) const {
  std::vector<CountTrial> by_count{run(similar ? similar->count : first_count_)};
  if (similar && std::abs(std::log(load(by_count[0]) / load(*similar))) <= std::log(speed_margin)) return by_count[0];

  while (by_count.size() < most_trials) {
    const std::optional<std::size_t> count = next_count(by_count);
    if (!count) break;
    const auto larger = [&](const CountTrial& trial) { return trial.count > *count; };
    by_count.insert(std::find_if(by_count.begin(), by_count.end(), larger), run(*count));
  }
  return best_of(by_count);
}

}  // namespace substep::sim
