#pragma once

#include <substep/units.hpp>

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

namespace substep::layer {

/// Estimates the work that one queue has not finished, for `--pace`. Pure.
///
/// Only commands with events can be seen to finish, so each of those, a mark, stands for the work since the one before.
/// Costs come from timestamps, which leave out the gaps between commands and on some drivers have a wrong unit. So they
/// are scaled, to agree with how long the host sees the queue busy.
class PendingWork {
 public:
  // For a command that has never finished. Two or three then fill a usual limit, until the first is back.
  static constexpr Milliseconds guessed_cost{4.0};

  /// `cost` is empty for a command that has never finished.
  void add(std::optional<Milliseconds> cost, Instant now) {
    if (marks_.empty() && unmarked_.work == Milliseconds{}) last_look_ = now;
    unmarked_.work += cost.value_or(guessed_cost);
    unmarked_.guessed = unmarked_.guessed || !cost;
  }

  /// The command that was added last has an event.
  void mark(Instant now) {
    unmarked_.enqueued = now;
    marked_work_ += unmarked_.work;
    marks_.push_back(std::exchange(unmarked_, {}));
  }

  /// The oldest mark has finished.
  void finish_oldest() {
    const Stretch done = marks_.front();
    marks_.pop_front();
    marked_work_ = marks_.empty() ? Milliseconds{} : marked_work_ - done.work;
    seen_.work += done.work;
    seen_.guessed = seen_.guessed || done.guessed;
    finished_in_look_ = true;
  }

  /// Ends a look at the marks, in which all that had finished were reported.
  void end_look(Instant now) {
    const Instant before = std::exchange(last_look_, now);
    seen_.most_busy += now - before;
    if (!marks_.empty()) seen_.least_busy += now - std::max(before, marks_.front().enqueued);
    if (!std::exchange(finished_in_look_, false) || seen_.most_busy < shortest_observation) return;
    const Observation seen = std::exchange(seen_, {});
    if (seen.guessed) return;
    const double allowed = std::min(std::max(scale_, seen.least_busy / seen.work), seen.most_busy / seen.work);
    scale_ += learning_rate * (std::min(allowed, largest_rise * scale_) - scale_);
  }

  /// The host has waited for the whole queue.
  void drain() { unmarked_ = {}; }

  /// Whether the next command needs an event, so that a hold can end before the queue runs dry.
  [[nodiscard]] bool needs_mark(std::optional<Milliseconds> cost, Milliseconds limit) const {
    return scale_ * (unmarked_.work + cost.value_or(guessed_cost)) >= limit / marks_per_limit;
  }

  /// Whether the next command has to wait. It may pass the limit to be second in the queue, which keeps the device
  /// busy, unless the first is over the limit alone.
  [[nodiscard]] bool must_hold(std::optional<Milliseconds> cost, Milliseconds limit) const {
    if (marks_.empty()) return false;
    const Milliseconds next = marks_.size() > 1 ? cost.value_or(guessed_cost) : Milliseconds{};
    return scale_ * (marked_work_ + unmarked_.work + next) > limit;
  }

  [[nodiscard]] std::size_t marks() const { return marks_.size(); }
  /// How long the oldest mark's work should take.
  [[nodiscard]] Milliseconds oldest_work() const {
    return marks_.empty() ? Milliseconds{} : scale_ * marks_.front().work;
  }

 private:
  // Three quarters of the limit are then still queued when a hold ends. More marks would cost more events.
  static constexpr double marks_per_limit = 4.0;
  // Several looks long, so that the moment of a finish within one matters little.
  static constexpr Milliseconds shortest_observation{4.0};
  // A wrong unit is then learned within a few frames, and one stall of the device is forgotten as quickly.
  static constexpr double learning_rate = 0.5;
  static constexpr double largest_rise = 4.0;

  /// The work that was seen to finish over some looks, and the bounds on how long the queue was busy with it.
  struct Observation {
    Milliseconds work{};
    Milliseconds least_busy{};
    Milliseconds most_busy{};
    bool guessed = false;
  };
  struct Stretch {
    Milliseconds work{};
    bool guessed = false;
    Instant enqueued;
  };

  std::deque<Stretch> marks_;
  Milliseconds marked_work_{};
  Stretch unmarked_;
  Observation seen_;
  Instant last_look_;
  bool finished_in_look_ = false;
  double scale_ = 1.0;
};

}  // namespace substep::layer
