#include "pacing/comparison_loops.hpp"

#include <algorithm>

namespace substep {
namespace {

// Long enough to show the problem, and short enough that the window can still be closed.
constexpr Milliseconds longest_stall{2000.0};

class ComparisonFrame {
 public:
  ComparisonFrame(Dispatcher& dispatcher, const Grant& grant, std::uint64_t last_step)
      : dispatcher_(dispatcher),
        budget_(std::min(grant.budget, longest_stall)),
        begun_(dispatcher.now()),
        step_cost_(dispatcher.model().step_cost().value_or(longest_stall)),
        last_step_(std::min(last_step, dispatcher.cursor().step + steps_in(longest_stall))) {}

  // Enqueueing is nearly free, so this queues far more than a frame's work.
  void wall_clock() {
    while (steps_left() && elapsed() < budget_) enqueue(1);
  }

  void finish_each() {
    for (int steps = 1; steps_left(); ++steps) {
      enqueue(1);
      dispatcher_.finish();
      if (elapsed() + elapsed() / steps > budget_) break;
    }
  }

  void finish_batch() {
    if (steps_left()) enqueue(std::min(steps_in(budget_), last_step_ - dispatcher_.cursor().step));
  }

  [[nodiscard]] bool step_too_long() const { return step_cost_ > longest_stall; }

  void part_of_a_step() {
    dispatcher_.add(dispatcher_.model().plan(dispatcher_.cursor(), longest_stall, last_step_));
    if (steps_left()) {
      const Cursor at = dispatcher_.cursor();
      dispatcher_.add({.from = at, .to = dispatcher_.model().layout().advance(at, 1)});
    }
  }

 private:
  [[nodiscard]] std::uint64_t steps_in(Milliseconds time) const {
    return static_cast<std::uint64_t>(std::max(time / step_cost_, 1.0));
  }
  [[nodiscard]] bool steps_left() const { return dispatcher_.cursor().step < last_step_; }
  [[nodiscard]] Milliseconds elapsed() const { return dispatcher_.now() - begun_; }

  void enqueue(std::uint64_t steps) {
    const Cursor from = dispatcher_.cursor();
    dispatcher_.add({.from = from, .to = {.step = from.step + steps}});
  }

  Dispatcher& dispatcher_;
  Milliseconds budget_;
  Instant begun_;
  Milliseconds step_cost_;
  std::uint64_t last_step_;
};

}  // namespace

void run_comparison_loop(Dispatcher& dispatcher, const Grant& grant, std::uint64_t last_step) {
  ComparisonFrame frame(dispatcher, grant, last_step);
  dispatcher.open(grant.frame);
  if (frame.step_too_long()) {
    frame.part_of_a_step();
  } else if (grant.settings.loop == Loop::wall_clock) {
    frame.wall_clock();
  } else if (grant.settings.loop == Loop::finish_each) {
    frame.finish_each();
  } else {
    frame.finish_batch();
  }
  if (dispatcher.needs_snapshot() && dispatcher.state_intact()) static_cast<void>(dispatcher.reserve_snapshot());
  dispatcher.close(dispatcher.cursor().step >= last_step);
  dispatcher.finish();
}

}  // namespace substep
