#pragma once

#include <substep/workload.hpp>

#include <cstdint>
#include <limits>
#include <vector>

namespace substep {

inline constexpr std::uint64_t no_last_step = std::numeric_limits<std::uint64_t>::max();

/// A position in the stream of work: the next wave of tiles to run.
struct Cursor {
  std::uint64_t step = 0;
  std::size_t phase = 0;
  std::uint64_t wave = 0;

  [[nodiscard]] bool at_boundary() const { return phase == 0 && wave == 0; }
  friend bool operator==(const Cursor&, const Cursor&) = default;
};

/// Everything from one cursor up to another.
struct Work {
  Cursor from;
  Cursor to;

  [[nodiscard]] bool empty() const { return from == to; }
  [[nodiscard]] std::uint64_t steps() const { return to.step - from.step; }
};

/// The arithmetic of cursors over a workload's phases.
class StepLayout {
 public:
  /// Throws InputError unless there is a phase, and each has tiles.
  explicit StepLayout(std::vector<Phase> phases);

  [[nodiscard]] std::size_t phase_count() const { return phases_.size(); }
  /// The waves in one step of `phase`.
  [[nodiscard]] std::uint64_t waves(std::size_t phase) const;
  /// The waves of `phase` that `work` holds.
  [[nodiscard]] std::uint64_t waves_in(const Work& work, std::size_t phase) const;
  /// Moves on by `count` waves, which must not pass the end of the phase.
  [[nodiscard]] Cursor advance(Cursor cursor, std::uint64_t count) const;
  /// Whether the workload's state is still that of the last step boundary.
  [[nodiscard]] bool state_intact(const Cursor& cursor) const;

  /// Hands `work` to `workload` as slices and runs of whole steps.
  void enqueue(const Work& work, Workload& workload, cl_command_queue queue, Sampler* sampler = nullptr) const;

 private:
  std::vector<Phase> phases_;
};

}  // namespace substep
