#include "pacing/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace substep {
namespace {

// A batch that takes this many times its estimate, or this many times less, is a change of cost and not noise...
constexpr double surprising_ratio = 1.4;
// ...provided that it is out by this much. Below that, any ratio is launch noise.
constexpr Milliseconds surprising_excess{0.1};
// The share of an ordinary error that one batch corrects. More would follow noise, and less would lag behind a drift.
constexpr double smoothing = 0.25;
// A plan holds at most this many times the waves that were measured. Ten batches then reach a million waves, and one
// wrong guess costs little.
constexpr double wave_limit_growth = 4.0;
// The limit falls by this factor with each smaller batch, so that the short batch at the end of a frame does not reset
// it.
constexpr double wave_limit_decay = 0.8;
// After one slow batch the next plan shrinks by at most this factor, since the batch may have been an outlier.
constexpr double most_slowdown_allowance = 4.0;
// A clock that ticks coarsely can give 0, and costs are divided by.
constexpr Milliseconds shortest_time{1e-4};
// More than any driver needs for a batch's two empty launches. Without a bound, a slow step could be booked as
// overhead.
constexpr Milliseconds longest_overhead{0.5};

constexpr Work one_step{.from = {}, .to = {.step = 1}};

// Rounds down, within what a double counts exactly.
std::uint64_t whole(double count) {
  return static_cast<std::uint64_t>(std::clamp(count, 0.0, 1e15));
}

}  // namespace

CostModel::CostModel(StepLayout layout) : layout_(std::move(layout)), phases_(layout_.phase_count()) {}

bool CostModel::knows(const Work& work) const {
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    if (!phases_[phase].per_wave && layout_.waves_in(work, phase) > 0) return false;
  }
  return true;
}

Milliseconds CostModel::phase_cost(const Work& work, std::size_t phase) const {
  return phases_[phase].per_wave.value_or(Milliseconds{}) * static_cast<double>(layout_.waves_in(work, phase));
}

Milliseconds CostModel::cost_of_waves(const Work& work) const {
  Milliseconds cost{};
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) cost += phase_cost(work, phase);
  return cost;
}

double CostModel::slowdown_allowance() const {
  return std::min(last_slowdown_.value_or(1.0), most_slowdown_allowance);
}

Milliseconds CostModel::predict(const Work& work) const {
  return overhead_ + cost_of_waves(work) * slowdown_allowance();
}

std::optional<Milliseconds> CostModel::usual_cost(const Work& work) const {
  if (!knows(work)) return std::nullopt;
  return overhead_ + cost_of_waves(work);
}

std::optional<Milliseconds> CostModel::step_cost() const {
  if (!knows(one_step)) return std::nullopt;
  return cost_of_waves(one_step);
}

double CostModel::progress(const Cursor& cursor) const {
  const Milliseconds total = cost_of_waves(one_step);
  if (total <= Milliseconds{}) return 0.0;
  return cost_of_waves({.from = {.step = cursor.step}, .to = cursor}) / total;
}

Work CostModel::plan(const Cursor& from, Milliseconds allowance, std::uint64_t last_step) const {
  Work work{.from = from, .to = from};
  if (from.step >= last_step) return work;
  Milliseconds left = (allowance - overhead_) / slowdown_allowance();

  while (work.to.step == from.step) {
    const PhaseCost& phase = phases_[work.to.phase];
    if (!phase.per_wave) {
      if (work.empty()) work.to = layout_.advance(from, 1);  // Alone, so that its time is its own.
      return work;
    }
    const std::uint64_t rest = layout_.waves(work.to.phase) - work.to.wave;
    const std::uint64_t count = std::min({rest, whole(left / *phase.per_wave), whole(phase.wave_limit)});
    work.to = layout_.advance(work.to, count);
    if (count < rest) return work;
    left -= *phase.per_wave * static_cast<double>(count);
  }

  std::uint64_t more = std::min(last_step - work.to.step, whole(left / cost_of_waves(one_step)));
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    const double spare = phases_[phase].wave_limit - static_cast<double>(layout_.waves_in(work, phase));
    more = std::min(more, whole(spare) / layout_.waves(phase));
  }
  work.to.step += more;
  return work;
}

void CostModel::learn(const Work& work, Milliseconds measured) {
  measured = std::max(measured, shortest_time);
  const bool known = knows(work);
  for (std::size_t index = 0; index < phases_.size(); ++index) {
    const auto waves = static_cast<double>(layout_.waves_in(work, index));
    if (waves == 0.0) continue;
    PhaseCost& phase = phases_[index];
    phase.wave_limit = std::max(wave_limit_growth * waves, wave_limit_decay * phase.wave_limit);
    if (!phase.per_wave) phase.per_wave = measured / waves;
  }
  if (!known || work.empty()) return;

  const Milliseconds expected = overhead_ + cost_of_waves(work);
  const double ratio = measured / expected;
  const std::optional<double> earlier = std::exchange(last_slowdown_, std::nullopt);
  if (ratio > surprising_ratio && measured - expected > surprising_excess) {
    if (earlier) {
      scale(work, [&](double /*weight*/) { return std::min(ratio, *earlier); });
    } else {
      last_slowdown_ = ratio;
    }
    return;
  }
  scale(work, [&](double weight) {
    // No fault makes a device faster than it is, so a much quicker batch is believed at once.
    if (ratio < 1.0 / surprising_ratio && weight >= 1.0) return ratio;
    return std::pow(std::clamp(ratio, 1.0 / surprising_ratio, surprising_ratio), smoothing * weight);
  });
}

double CostModel::weight_of(const Work& work, std::size_t phase) const {
  return std::min(
      2.0 * wave_limit_growth * static_cast<double>(layout_.waves_in(work, phase)) / phases_[phase].wave_limit, 1.0);
}

// One time cannot say which term was wrong. The largest takes the whole correction, and the others less, by their
// share.
void CostModel::scale(const Work& work, const std::function<double(double)>& correction) {
  Milliseconds largest = overhead_;
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) largest = std::max(largest, phase_cost(work, phase));

  overhead_ = std::clamp(overhead_ * std::pow(correction(1.0), overhead_ / largest), shortest_time, longest_overhead);
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    const double factor = std::pow(correction(weight_of(work, phase)), phase_cost(work, phase) / largest);
    if (auto& cost = phases_[phase].per_wave) cost = std::max(*cost * factor, shortest_time / 1000.0);
  }
}

}  // namespace substep
