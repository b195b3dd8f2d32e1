#pragma once

#include "pacing/step_layout.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace substep {

/// Converts between device time and work: an overhead per batch, plus a cost per wave for each phase. Pure.
///
/// It starts small (one wave of a phase it has not seen), falls at once (a slow batch shrinks the very next plan),
/// rises gently (a plan holds at most four times the waves lately measured), and lets only a second slow batch in a row
/// change the estimate, so that a lone outlier is forgotten. Waves need not cost the same, so a few of them say little
/// about a phase that usually runs many.
class CostModel {
 public:
  explicit CostModel(StepLayout layout);

  [[nodiscard]] const StepLayout& layout() const { return layout_; }
  /// Whether every phase in `work` has been measured.
  [[nodiscard]] bool knows(const Work& work) const;
  [[nodiscard]] Milliseconds predict(const Work& work) const;
  /// As predict, but with no allowance for a slow batch that has just been seen. Empty unless it knows the work.
  [[nodiscard]] std::optional<Milliseconds> usual_cost(const Work& work) const;
  /// The cost of a whole step. Empty until every phase has been measured.
  [[nodiscard]] std::optional<Milliseconds> step_cost() const;
  /// The share of its step that lies before `cursor`, by cost.
  [[nodiscard]] double progress(const Cursor& cursor) const;

  /// The most work from `from` that fits in `allowance` without passing `last_step`; possibly none.
  /// Work that reaches a step boundary ends on one, so that steps are cut only when they have to be.
  [[nodiscard]] Work plan(const Cursor& from, Milliseconds allowance, std::uint64_t last_step) const;

  void learn(const Work& work, Milliseconds measured);

 private:
  struct PhaseCost {
    std::optional<Milliseconds> per_wave;
    double reach = 1.0;  ///< The most waves that a plan may hold.
  };

  [[nodiscard]] Milliseconds waves_cost(const Work& work, std::size_t phase) const;
  [[nodiscard]] Milliseconds settled_cost(const Work& work) const;
  [[nodiscard]] double caution() const;
  /// From 0 to 1: the waves of `phase` in `work`, over half of the most that a batch has lately had.
  [[nodiscard]] double say_in(const Work& work, std::size_t phase) const;
  /// `correction` gives the factor for a term, from the say that `work` has in it.
  void scale(const Work& work, const std::function<double(double say)>& correction);

  StepLayout layout_;
  std::vector<PhaseCost> phases_;
  Milliseconds overhead_{0.01};
  std::optional<double> suspicion_;  ///< How many times too slow the last batch was, until the next one says more.
};

}  // namespace substep
