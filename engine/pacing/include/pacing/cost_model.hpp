#pragma once

#include "pacing/step_layout.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace substep {

/// Converts between device time and work: an overhead per batch, plus a cost per wave for each phase. Pure.
///
/// A wave is the tiles of a phase that fill the device once. The first plan for a phase holds one wave, and each later
/// one at most four times as many as were lately measured. A slow batch shrinks the very next plan, but only a second
/// in a row changes the estimate, so a lone outlier is forgotten. Waves need not cost the same, so a few of them say
/// little about a phase that usually runs many.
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
    double wave_limit = 1.0;  ///< The most waves that a plan may hold.
  };

  [[nodiscard]] Milliseconds phase_cost(const Work& work, std::size_t phase) const;
  [[nodiscard]] Milliseconds cost_of_waves(const Work& work) const;
  [[nodiscard]] double slowdown_allowance() const;
  /// How much the time of `work` says about `phase`, from 0 to 1. It is 1 if `work` has at least half as many of that
  /// phase's waves as the largest recent batch.
  [[nodiscard]] double weight_of(const Work& work, std::size_t phase) const;
  /// `correction` gives the factor for a term, from the weight of `work` in that term.
  void scale(const Work& work, const std::function<double(double weight)>& correction);

  StepLayout layout_;
  std::vector<PhaseCost> phases_;
  Milliseconds overhead_{0.01};          ///< At first about two empty launches on a GPU.
  std::optional<double> last_slowdown_;  ///< How many times too slow the last batch was, until the next one says more.
};

}  // namespace substep
