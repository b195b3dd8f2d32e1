#include "pacing/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace substep {
namespace {

constexpr double surprising_ratio = 1.4;
constexpr Milliseconds surprising_excess{0.1};  // Below this, any ratio is launch noise.
constexpr double smoothing = 0.25;
constexpr double growth = 4.0;
constexpr double reach_decay = 0.8;
constexpr double most_caution = 4.0;
constexpr Milliseconds shortest_time{1e-4};
constexpr Milliseconds longest_overhead{0.5};

constexpr Work one_step{.from = {}, .to = {.step = 1}};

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

Milliseconds CostModel::waves_cost(const Work& work, std::size_t phase) const {
  return phases_[phase].per_wave.value_or(Milliseconds{}) * static_cast<double>(layout_.waves_in(work, phase));
}

Milliseconds CostModel::settled_cost(const Work& work) const {
  Milliseconds cost{};
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) cost += waves_cost(work, phase);
  return cost;
}

double CostModel::caution() const {
  return std::min(suspicion_.value_or(1.0), most_caution);
}

Milliseconds CostModel::predict(const Work& work) const {
  return overhead_ + settled_cost(work) * caution();
}

std::optional<Milliseconds> CostModel::usual_cost(const Work& work) const {
  if (!knows(work)) return std::nullopt;
  return overhead_ + settled_cost(work);
}

std::optional<Milliseconds> CostModel::step_cost() const {
  if (!knows(one_step)) return std::nullopt;
  return settled_cost(one_step);
}

double CostModel::progress(const Cursor& cursor) const {
  const Milliseconds total = settled_cost(one_step);
  if (total <= Milliseconds{}) return 0.0;
  return settled_cost({.from = {.step = cursor.step}, .to = cursor}) / total;
}

Work CostModel::plan(const Cursor& from, Milliseconds allowance, std::uint64_t last_step) const {
  Work work{.from = from, .to = from};
  if (from.step >= last_step) return work;
  Milliseconds left = (allowance - overhead_) / caution();

  while (work.to.step == from.step) {
    const PhaseCost& phase = phases_[work.to.phase];
    if (!phase.per_wave) {
      if (work.empty()) work.to = layout_.advance(from, 1);  // Alone, so that its time is its own.
      return work;
    }
    const std::uint64_t rest = layout_.waves(work.to.phase) - work.to.wave;
    const std::uint64_t count = std::min({rest, whole(left / *phase.per_wave), whole(phase.reach)});
    work.to = layout_.advance(work.to, count);
    if (count < rest) return work;
    left -= *phase.per_wave * static_cast<double>(count);
  }

  std::uint64_t more = std::min(last_step - work.to.step, whole(left / settled_cost(one_step)));
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    const double spare = phases_[phase].reach - static_cast<double>(layout_.waves_in(work, phase));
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
    phase.reach = std::max(growth * waves, reach_decay * phase.reach);
    if (!phase.per_wave) phase.per_wave = measured / waves;
  }
  if (!known || work.empty()) return;

  const Milliseconds expected = overhead_ + settled_cost(work);
  const double ratio = measured / expected;
  const std::optional<double> earlier = std::exchange(suspicion_, std::nullopt);
  if (ratio > surprising_ratio && measured - expected > surprising_excess) {
    if (earlier) {
      scale(work, [&](double /*say*/) { return std::min(ratio, *earlier); });
    } else {
      suspicion_ = ratio;
    }
    return;
  }
  scale(work, [&](double say) {
    // No fault makes a device faster than it is, so a much quicker batch is believed at once.
    if (ratio < 1.0 / surprising_ratio && say >= 1.0) return ratio;
    return std::pow(std::clamp(ratio, 1.0 / surprising_ratio, surprising_ratio), smoothing * say);
  });
}

double CostModel::say_in(const Work& work, std::size_t phase) const {
  return std::min(2.0 * growth * static_cast<double>(layout_.waves_in(work, phase)) / phases_[phase].reach, 1.0);
}

// One time cannot say which term was wrong. The largest takes the whole correction, and the others less, by their
// share.
void CostModel::scale(const Work& work, const std::function<double(double)>& correction) {
  Milliseconds largest = overhead_;
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) largest = std::max(largest, waves_cost(work, phase));

  overhead_ = std::clamp(overhead_ * std::pow(correction(1.0), overhead_ / largest), shortest_time, longest_overhead);
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    const double factor = std::pow(correction(say_in(work, phase)), waves_cost(work, phase) / largest);
    if (auto& cost = phases_[phase].per_wave) cost = std::max(*cost * factor, shortest_time / 1000.0);
  }
}

}  // namespace substep
