#include "pacing/scheduler.hpp"

#include "pacing/comparison_loops.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// Between polls for the end of drawing. The device idles meanwhile, so it is as short as a sleep can be.
constexpr Milliseconds drawing_poll{0.01};

}  // namespace

Scheduler::Scheduler(const PacerBackend& backend, Workload& workload, SnapshotSink* sink)
    : backend_(backend), dispatcher_(backend, workload, sink, 0) {}

void Scheduler::grant(const Grant& grant) {
  loop_ = AdaptiveLoop(grant);
  quota_.renew(grant, dispatcher_.cursor().step, dispatcher_.workload().time_step());
  revoked_ = ran_comparison_loop_ = idle_ = false;
  granted_ = true;
  awaiting_drawing_ = grant.drawing_done != nullptr;
}

void Scheduler::revoke() {
  if (revoked_) return;
  Grant rest_of_step = loop_.grant();
  rest_of_step.budget = forever;
  rest_of_step.deadline = rest_of_step.snapshot_by = never;
  rest_of_step.snapshot_step.reset();
  loop_ = AdaptiveLoop(rest_of_step);
  revoked_ = true;
  idle_ = false;
}

Instant Scheduler::pump(std::vector<BatchSpan>& spans) {
  const std::size_t known = spans.size();
  dispatcher_.collect(spans);
  for (std::size_t index = known; index < spans.size(); ++index) {
    total_steps_ += spans[index].steps;
    last_end_ = spans[index].times.ended;
  }

  if (!revoked_ && dispatcher_.now() < loop_.grant().opened) return loop_.grant().opened;
  if (!revoked_ && awaiting_drawing_ && dispatcher_.now() < loop_.grant().drawing_timeout &&
      !loop_.grant().drawing_done()) {
    return dispatcher_.now() + drawing_poll;
  }
  awaiting_drawing_ = false;
  if (advance()) return dispatcher_.now();
  if (dispatcher_.in_flight() > 0) return dispatcher_.next_poll();
  if (revoked_) dispatcher_.rewind();
  idle_ = true;
  return never;
}

bool Scheduler::advance() {
  const std::uint64_t step = dispatcher_.cursor().step;
  const bool intact = dispatcher_.state_intact();
  const bool stopping = revoked_ || quota_.last_step() <= step;
  // A change waits for the step under way. If it dropped that step, no long step would end while a slider is dragged.
  if (dispatcher_.cursor().at_boundary() || (intact && stopping)) {
    for (const Change& change : std::exchange(changes_, {})) dispatcher_.apply(change);
  }
  // A step that has begun to change the state is never left half done.
  if (!changes_.empty() || (!intact && stopping)) return loop_.advance(dispatcher_, step + 1);
  if (revoked_ || ran_comparison_loop_) return false;

  const Grant& grant = loop_.grant();
  const bool compare =
      grant.settings.loop != Loop::adaptive && step < quota_.last_step() && dispatcher_.model().step_cost().has_value();
  if (!compare) return loop_.advance(dispatcher_, quota_.last_step());
  run_comparison_loop(dispatcher_, grant, quota_.last_step());
  ran_comparison_loop_ = true;
  return true;
}

void Scheduler::restart(Workload& workload, SnapshotSink* sink) {
  dispatcher_ = Dispatcher(backend_, workload, sink, dispatcher_.generation() + 1);
  quota_ = {};
}

SchedulerView Scheduler::view() const {
  SchedulerView view;
  view.status.generation = dispatcher_.generation();
  view.status.step = dispatcher_.finished().step;
  view.status.total_steps = total_steps_;
  view.status.step_progress = dispatcher_.model().progress(dispatcher_.finished());
  view.status.step_cost = dispatcher_.model().step_cost();
  view.status.time_step = dispatcher_.workload().time_step();
  view.status.in_flight = dispatcher_.in_flight();
  view.status.in_flight_time = dispatcher_.in_flight_time();
  view.status.host_timed = dispatcher_.host_timed();
  view.enqueued_steps =
      static_cast<double>(dispatcher_.cursor().step) + dispatcher_.model().progress(dispatcher_.cursor());
  view.snapshot_cost = dispatcher_.snapshot_cost();
  view.last_end = last_end_;
  view.settled_frames = dispatcher_.oldest_frame().value_or(loop_.grant().frame + (idle_ && granted_ ? 1 : 0));
  return view;
}

}  // namespace substep
