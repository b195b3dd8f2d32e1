#include <substep/pacer.hpp>

#include "pacing/budget_controller.hpp"
#include "pacing/call_order.hpp"
#include "pacing/display_lock.hpp"
#include "pacing/frame_schedule.hpp"
#include "pacing/playhead.hpp"
#include "pacing/submitter.hpp"
#include "telemetry/frame_log.hpp"
#include "telemetry/marks.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

namespace substep {
namespace {

// How long wait() holds a frame for `fixed` steps. A window that draws four times a second can still be used.
constexpr Milliseconds longest_fixed_wait{250.0};
// With no drawing to hold up, batches can be long enough to hide their overhead. A stop still takes effect at once.
constexpr Milliseconds flat_out_batch{20.0};
// How long steps hold back so that the copy in a swap reaches the GPU first. The device idles meanwhile...
constexpr Milliseconds swap_head_start{0.7};
// ...so at high rates it is at most this share of the period.
constexpr double longest_head_start = 0.05;

// Percentiles of how long drawing has lately run on after its flush. Steps that reach a GPU before the drawing does can
// hold it up for a whole time slice, so steps that start by forecast alone start late. Where the end of drawing can be
// polled, an early start costs only polls.
constexpr double late_forecast = 0.85;
constexpr double early_forecast = 0.1;
// Steps start this share of a period after the late forecast whatever the polls say, since a driver may never show the
// end.
constexpr double longest_drawing_watch = 0.5;

}  // namespace

struct Pacer::State {
  enum class Stage { resting, between_frames, due, drawing, presenting };

  State(PacerBackend pacer_backend, Workload& workload, SnapshotSink* sink, PacerOptions pacer_options)
      : backend(std::move(pacer_backend)),
        options(std::move(pacer_options)),
        submitter(backend, workload, sink, options.submit_thread) {}

  [[nodiscard]] Instant now() const { return backend.clock->now(); }

  [[nodiscard]] bool in_frame() const { return stage == Stage::drawing || stage == Stage::presenting; }

  void refuse_inside_callback(const char* call) const {
    if (!submitter.held_by_this_thread()) return;
    throw Error(fmt::format(
        "Pacer::{} was called inside a Change, a Workload or keep_going, and would wait for its own caller: expected "
        "that function to return first",
        call));
  }

  /// Throws the oldest error that has not stopped the Pacer, if there is one.
  void throw_pending_error() {
    if (const std::exception_ptr error = submitter.take_error()) std::rethrow_exception(error);
  }

  /// The caller's settings, with the refresh rate and the kind of display that have been measured.
  [[nodiscard]] PacingSettings settings() const { return display.adapt(options.settings); }
  [[nodiscard]] Milliseconds period() const { return schedule.period(settings()); }
  void follow_display() { schedule.follow(display.due(period())); }

  void start_clock() {
    if (!running_since) running_since = now();
    log.start(*running_since);
  }

  [[nodiscard]] Seconds stepping_time(const SchedulerView& view) const {
    if (!running_since) return earlier_running_time;
    return earlier_running_time + std::max(view.last_end - *running_since, Milliseconds{});
  }

  [[nodiscard]] PacerStatus status(const SchedulerView& view) const {
    PacerStatus result = view.status;
    result.stepping_time = stepping_time(view);
    result.headroom = controller.headroom(period());
    result.target_rate = settings().target_rate();
    result.paced_rate = Hertz{1000.0 / period().count()};
    result.sync = display.sync();
    result.refresh_rate = display.refresh_rate();
    return result;
  }

  void open_grant(std::uint64_t for_frame, Instant opening, std::function<bool()> drawing_done = {}) {
    const SchedulerView view = submitter.view();
    grant = controller.grant(settings(), {.frame = for_frame,
                                          .now = opening,
                                          .due = schedule.due(),
                                          .period = period(),
                                          .snapshot_cost = view.snapshot_cost});
    playhead.advance(grant, {.progress = view.enqueued_steps, .time_step = view.status.time_step, .period = period()});
    Grant next = grant;
    next.drawing_done = std::move(drawing_done);
    next.drawing_timeout = frame.drawn + longest_drawing_watch * period();
    submitter.grant(std::move(next));
  }

  [[nodiscard]] Instant forecast_drawn(double percentile) const {
    return unfinished ? std::max(frame.swapped, frame.submitted + drawing_tails.percentile(percentile)) : frame.swapped;
  }

  void resume_steps(const DrawReport& report) {
    const PacingSettings current = settings();
    if (current.drawing == DrawingDevice::separate) return open_grant(frames + 1, frame.swapped);
    // A swap's copy that queues behind a kernel waits for a time slice, and that shows in frame times unless vsync
    // hides it.
    const bool swap_shares_gpu = report.swap_follows && !current.vsync && current.drawing == DrawingDevice::same_gpu;
    const Milliseconds head_start =
        swap_shares_gpu ? std::min(swap_head_start, longest_head_start * period()) : Milliseconds{};
    const bool watched = unfinished && report.has_finished;
    open_grant(frames + 1, forecast_drawn(watched && !swap_shares_gpu ? early_forecast : late_forecast) + head_start,
               watched ? report.has_finished : nullptr);
  }

  void note_shown(const DrawReport& report) {
    frame.shown = report.shown;
    if (!report.shown) return;
    const PacerStatus current = submitter.view().status;
    const double position = report.position.value_or(static_cast<double>(report.shown->step));
    frame.shown_time = report.shown_time.value_or(position * current.time_step);
    if (report.shown->generation == current.generation) playhead.showed(position);
  }

  void drawn(const DrawReport& report) {
    if (stage != Stage::drawing) return;
    const Instant called = now();
    frame.submitted = report.submitted.value_or(report.unfinished ? called : frame.begun);
    unfinished = report.unfinished;
    frame.swapped = called;
    frame.drawn = forecast_drawn(late_forecast);
    frame.upload = report.upload;
    note_shown(report);
    display.called({.begun = frame.begun,
                    .called = called,
                    .ready = frame.drawn,
                    .interval = std::max(settings().swap_interval(), 1)});
    follow_display();
    stage = Stage::presenting;
    // A comparison loop is one thread's work: draw, swap, and only then step.
    if (ending || options.settings.loop != Loop::adaptive) return;
    resume_steps(report);
    if (!options.submit_thread) frame.pumped = now() - called;
  }

  void end_frame(const std::optional<SwapReport>& report) {
    if (!in_frame()) return;
    drawn({});
    returned = now();
    frame.stalled = submitter.take_stalls();
    submitter.watch_for_stalls(period());
    schedule.presented(returned, settings());
    PacingSettings asked = options.settings;
    if (!report) asked.vsync.reset();  // The display's waits may then pass for drawing, so there is nothing to lock to.
    display.returned(returned, report ? report->refresh : std::nullopt, asked);
    follow_display();
    unlogged = true;
    if (!unfinished) log_frame();
    ++frames;
    stage = Stage::between_frames;
    if (!ending && grant.frame < frames) open_grant(frames, now());
    waited = now() - returned;
  }

  /// If the end of its drawing has not been reported by now, the forecast stands.
  void log_frame() {
    if (!std::exchange(unlogged, false)) return;
    frame.presented = std::max(returned, frame.drawn);
    frame.on_screen = display.on_screen();
    log.add(frame);
  }

  /// Turns the spans that have arrived into records. If the device has failed, delivers what there is and throws.
  void deliver(bool to_the_end = false) {
    const std::exception_ptr failure = submitter.failure();
    if (failure) log_frame();
    std::vector<BatchSpan> spans;
    const SchedulerView view = submitter.take(spans);
    log.add(spans);
    log.settle(failure ? frames : view.settled_frames, to_the_end || failure,
               [&](const FrameSpan& span, std::span<const BatchSpan> batches, const FrameRecord& record) {
                 controller.learn(span, batches);
                 // The search for refreshes fills the display's queue. Some drivers then wait on the GPU, like slow
                 // drawing.
                 if (display.sync() != DisplaySync::seeking) schedule.learn(record.draw, settings());
                 if (options.on_frame) options.on_frame(record);
               });
    if (failure) std::rethrow_exception(failure);
  }

  void run_to_idle(const Submitter::Order& first, const Submitter::Order& each = {}) {
    submitter.run_to_idle(first, each);
    drained = true;
    deliver(true);
  }

  void drain() {
    run_to_idle([](Scheduler& scheduler) { scheduler.revoke(); });
  }

  void rest() {
    log_frame();
    drain();
    order.rest(in_frame());
    display.rest();
    earlier_running_time = stepping_time(submitter.view());
    running_since.reset();
    controller.rest();
    submitter.watch_for_stalls({});
    stage = Stage::resting;
    after_rest = true;
    ending = false;
  }

  PacerBackend backend;
  PacerOptions options;
  Submitter submitter;
  FrameSchedule schedule;
  DisplayLock display;
  BudgetController controller;
  Playhead playhead;
  FrameLog log;
  CallOrder order;

  Stage stage = Stage::resting;
  std::uint64_t frames = 0;
  Grant grant;
  FrameSpan frame;
  Instant returned;         ///< From the last swap.
  bool unfinished = false;  ///< `frame.drawn` is a forecast.
  bool unlogged = false;    ///< `frame` has been presented, and its record waits for drawing_finished.
  // From the flush of a frame's drawing to its end on the device. Half a second at 60 Hz, to follow a change of view.
  RecentTimes drawing_tails{32};
  bool after_rest = true;
  bool drained = false;
  std::string mark;
  Milliseconds waited{};  ///< Inside the Pacer, since the last present.
  bool ending = false;
  std::optional<Instant> running_since;
  Seconds earlier_running_time{};
};

Pacer::Pacer(PacerBackend backend, Workload& workload, SnapshotSink* sink, PacerOptions options) {
  options.settings.validate();
  state_ = std::make_unique<State>(std::move(backend), workload, sink, std::move(options));
}

// The queue waits for what is in flight as it goes, so the workload and the sink may be destroyed next.
Pacer::~Pacer() = default;

bool Pacer::wait() {
  State& s = *state_;
  s.refuse_inside_callback("wait");
  if (s.stage == State::Stage::resting) {
    s.start_clock();
    s.schedule.start(s.now(), s.settings());
    s.open_grant(s.frames, s.now());
  }
  s.stage = State::Stage::due;
  s.submitter.watch_for_stalls(forever);
  const Instant called = s.now();
  // The comparison loops are there to show their stalls, so nothing cuts those short.
  const Instant give_up = s.grant.settings.loop == Loop::adaptive ? s.now() + longest_fixed_wait : never;
  const bool ready = s.ending || !s.grant.awaited() || s.submitter.await(s.frames, give_up);
  s.submitter.sleep_until(s.schedule.due());
  s.waited += s.now() - called;
  return ready;
}

void Pacer::begin_frame() {
  State& s = *state_;
  s.refuse_inside_callback("begin_frame");
  if (s.stage != State::Stage::due) wait();
  s.throw_pending_error();
  s.order.begin_frame();
  s.log_frame();
  const Milliseconds outside = s.now() - s.returned - std::exchange(s.waited, {});
  s.frame = {.drained = std::exchange(s.drained, false), .outside = outside, .mark = std::exchange(s.mark, {})};
  s.frame.grant = s.grant;
  s.frame.grant.frame = s.frames;
  s.frame.after_rest = std::exchange(s.after_rest, false);
  s.frame.due = s.schedule.due();
  s.frame.begun = s.now();
  s.schedule.begun(s.frame.begun, s.settings());
  s.stage = State::Stage::drawing;
  s.deliver();
}

void Pacer::drawn(const DrawReport& report) {
  state_->refuse_inside_callback("drawn");
  state_->order.drawn(state_->in_frame());
  state_->drawn(report);
}

void Pacer::end_frame() {
  state_->refuse_inside_callback("end_frame");
  state_->order.end_frame(state_->in_frame());
  state_->end_frame(std::nullopt);
}

void Pacer::end_frame(const SwapReport& report) {
  state_->refuse_inside_callback("end_frame");
  state_->order.end_frame_with_report(state_->in_frame());
  state_->end_frame(report);
}

void Pacer::drawing_finished(Instant moment) {
  State& s = *state_;
  CallOrder::drawing_finished(s.in_frame());
  if (!s.unlogged) return;
  s.frame.drawn = std::clamp(moment, s.frame.submitted, s.now());
  s.drawing_tails.add(s.frame.drawn - s.frame.submitted);
  s.display.ready(std::max(s.frame.drawn, s.frame.swapped));
  s.log_frame();
  // If that frame missed its refresh after all, the next must not join it in the display's queue.
  const Instant due = s.schedule.due();
  s.follow_display();
  if (s.schedule.due() > due && s.stage == State::Stage::due) s.stage = State::Stage::between_frames;
}

int Pacer::swap_interval() const {
  return state_->settings().swap_interval();
}

std::optional<double> Pacer::playhead() const {
  return state_->playhead.position();
}

void Pacer::last_frame() {
  state_->ending = true;
}

std::optional<Instant> Pacer::pump() {
  const Instant next = state_->submitter.pump_inline();
  return next == never ? std::nullopt : std::optional(next);
}

const PacingSettings& Pacer::settings() const {
  return state_->options.settings;
}

void Pacer::configure(const PacingSettings& settings) {
  settings.validate();
  mark(describe_change(std::exchange(state_->options.settings, settings), settings));
}

void Pacer::mark(std::string_view change) {
  add_mark(state_->mark, change);
}

void Pacer::step_once() {
  state_->submitter.send([](Scheduler& scheduler) { scheduler.step_once(); });
}

void Pacer::post(Change change) {
  state_->submitter.send([change = std::move(change)](Scheduler& scheduler) { scheduler.post(change); });
}

void Pacer::drain() {
  state_->refuse_inside_callback("drain");
  state_->drain();
  state_->throw_pending_error();
}

void Pacer::rest() {
  state_->refuse_inside_callback("rest");
  state_->rest();
  state_->throw_pending_error();
}

// An error from drain() leaves the old workload and sink in place, since the caller may destroy the new as it unwinds.
void Pacer::restart(Workload& workload, SnapshotSink* sink) {
  state_->refuse_inside_callback("restart");
  drain();
  state_->run_to_idle([&](Scheduler& scheduler) { scheduler.restart(workload, sink); });
  state_->playhead = {};
}

void Pacer::redirect(SnapshotSink* sink) {
  state_->refuse_inside_callback("redirect");
  drain();
  state_->run_to_idle([&](Scheduler& scheduler) { scheduler.redirect(sink); });
}

void Pacer::run_flat_out(std::uint64_t last_step, const std::function<bool(const PacerStatus&)>& keep_going) {
  State& s = *state_;
  s.refuse_inside_callback("run_flat_out");
  rest();
  s.start_clock();
  Grant grant{.frame = s.frames, .opened = s.now(), .batch_length = flat_out_batch};
  grant.settings.last_step = last_step;
  std::vector<BatchSpan> unframed;  // These batches belong to no frame, so their spans are dropped.
  std::exception_ptr thrown;
  const auto ask_to_go_on = [&](Scheduler& scheduler) {
    const SchedulerView view = s.submitter.take(unframed);
    try {
      if (keep_going && !thrown && !keep_going(s.status(view))) scheduler.revoke();
    } catch (...) {
      thrown = std::current_exception();  // It waits until the device is idle, as for any other end.
      scheduler.revoke();
    }
  };
  s.submitter.run_to_idle([&](Scheduler& scheduler) { scheduler.grant(grant); }, ask_to_go_on);
  static_cast<void>(s.submitter.take(unframed));
  s.rest();
  if (thrown) std::rethrow_exception(thrown);
  s.throw_pending_error();
}

PacerStatus Pacer::status() const {
  return state_->status(state_->submitter.view());
}

const std::deque<FrameRecord>& Pacer::history() const {
  return state_->log.history();
}

PacingSummary Pacer::summary() const {
  return state_->log.summary();
}

}  // namespace substep
