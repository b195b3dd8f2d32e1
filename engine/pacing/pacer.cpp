#include <substep/pacer.hpp>

#include "pacing/budget_controller.hpp"
#include "pacing/frame_schedule.hpp"
#include "pacing/submitter.hpp"
#include "telemetry/frame_log.hpp"
#include "telemetry/marks.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

constexpr Milliseconds patience{250.0};
constexpr Milliseconds flat_out_batch{20.0};
constexpr Milliseconds swap_head_start{0.7};

}  // namespace

struct Pacer::State {
  enum class Stage { resting, between_frames, due, drawing, presenting };

  State(PacerBackend pacer_backend, Workload& workload, SnapshotSink* sink, PacerOptions pacer_options)
      : backend(std::move(pacer_backend)),
        options(std::move(pacer_options)),
        submitter(backend, workload, sink, options.submit_thread) {}

  [[nodiscard]] Instant now() const { return backend.clock->now(); }

  void start_clock() {
    if (!stretch_begun) stretch_begun = now();
    log.start(*stretch_begun);
  }

  [[nodiscard]] Seconds stepping_time(const SchedulerView& view) const {
    if (!stretch_begun) return earlier_stretches;
    return earlier_stretches + std::max(view.last_end - *stretch_begun, Milliseconds{});
  }

  [[nodiscard]] PacerStatus status(const SchedulerView& view) const {
    const Milliseconds period = schedule.period(options.settings);
    PacerStatus result = view.status;
    result.stepping_time = stepping_time(view);
    result.headroom = controller.headroom(period);
    result.target_rate = options.settings.target_rate();
    result.paced_rate = Hertz{1000.0 / period.count()};
    return result;
  }

  void open_grant(std::uint64_t for_frame, Milliseconds delay = {}) {
    grant = controller.grant(options.settings, {.frame = for_frame,
                                                .now = now() + delay,
                                                .due = schedule.due(),
                                                .period = schedule.period(options.settings),
                                                .snapshot_cost = submitter.view().snapshot_cost});
    submitter.send([next = grant](Scheduler& scheduler) { scheduler.grant(next); });
  }

  /// Turns the spans that have arrived into records. If the device has failed, delivers what there is and throws.
  void deliver(bool to_the_end = false) {
    const std::exception_ptr failure = submitter.failure();
    std::vector<BatchSpan> spans;
    const SchedulerView view = submitter.take(spans);
    log.add(spans);
    log.settle(failure ? frames : view.settled_frames, to_the_end || failure,
               [&](const FrameSpan& span, std::span<const BatchSpan> batches, const FrameRecord& record) {
                 controller.learn(span, batches);
                 schedule.learn(record.draw, options.settings);
                 if (options.on_frame) options.on_frame(record);
               });
    if (failure) std::rethrow_exception(failure);
  }

  void run_to_idle(const Submitter::Order& first, const Submitter::Order& each = {}) {
    submitter.run_to_idle(first, each);
    drained = true;
    deliver(true);
  }

  PacerBackend backend;
  PacerOptions options;
  Submitter submitter;
  FrameSchedule schedule;
  BudgetController controller;
  FrameLog log;

  Stage stage = Stage::resting;
  std::uint64_t frames = 0;
  Grant grant;
  FrameSpan frame;
  bool after_rest = true;
  bool drained = false;
  std::string mark;
  Milliseconds waited{};  ///< Inside the Pacer, since the last present.
  bool ending = false;
  std::optional<Instant> stretch_begun;
  Seconds earlier_stretches{};
};

Pacer::Pacer(PacerBackend backend, Workload& workload, SnapshotSink* sink, PacerOptions options) {
  options.settings.validate();
  state_ = std::make_unique<State>(std::move(backend), workload, sink, std::move(options));
}

// The queue waits for what is in flight as it goes, so the workload and the sink may be destroyed next.
Pacer::~Pacer() = default;

bool Pacer::wait() {
  State& s = *state_;
  if (s.stage == State::Stage::resting) {
    s.start_clock();
    s.schedule.start(s.now(), s.options.settings);
    s.open_grant(s.frames);
  }
  s.stage = State::Stage::due;
  s.submitter.watch_for_stalls(forever);
  const Instant called = s.now();
  // The comparison loops are there to show their stalls, so nothing cuts those short.
  const Instant give_up = s.grant.settings.loop == Loop::adaptive ? s.now() + patience : never;
  const bool ready = s.ending || !s.grant.awaited() || s.submitter.await(s.frames, give_up);
  s.submitter.sleep_until(s.schedule.due());
  s.waited += s.now() - called;
  return ready;
}

void Pacer::begin_frame() {
  State& s = *state_;
  if (s.stage != State::Stage::due) wait();
  const Milliseconds outside = s.now() - s.frame.presented - std::exchange(s.waited, {});
  s.frame = {.drained = std::exchange(s.drained, false), .outside = outside, .mark = std::exchange(s.mark, {})};
  s.frame.grant = s.grant;
  s.frame.grant.frame = s.frames;
  s.frame.after_rest = std::exchange(s.after_rest, false);
  s.frame.due = s.schedule.due();
  s.frame.begun = s.now();
  s.schedule.begun(s.frame.begun, s.options.settings);
  s.stage = State::Stage::drawing;
  s.deliver();
}

void Pacer::drawn(const DrawReport& report) {
  State& s = *state_;
  if (s.stage != State::Stage::drawing) return;
  s.frame.drawn = s.now();
  s.frame.submitted = report.submitted.value_or(s.frame.begun);
  s.frame.shown = report.shown;
  s.frame.upload = report.upload;
  s.stage = State::Stage::presenting;
  const PacingSettings& settings = s.options.settings;
  // A comparison loop is one thread's work: draw, swap, and only then step.
  if (s.ending || settings.loop != Loop::adaptive) return;
  // A swap's copy that queues behind a kernel waits for a time slice, and that shows in frame times unless vsync hides
  // it.
  const bool contested = report.swap_follows && !settings.vsync && settings.drawing == DrawingDevice::same_gpu;
  s.open_grant(s.frames + 1, contested ? std::min(swap_head_start, s.schedule.period(settings) / 20) : Milliseconds{});
  if (!s.options.submit_thread) s.frame.pumped = s.now() - s.frame.drawn;
}

void Pacer::end_frame() {
  State& s = *state_;
  drawn();
  if (s.stage != State::Stage::presenting) return;
  s.frame.presented = s.now();
  s.frame.stalled = s.submitter.take_stalls();
  s.submitter.watch_for_stalls(s.schedule.period(s.options.settings));
  s.schedule.presented(s.frame.presented, s.options.settings);
  s.log.add(s.frame);
  ++s.frames;
  s.stage = State::Stage::between_frames;
  if (!s.ending && s.grant.frame < s.frames) s.open_grant(s.frames);
  s.waited = s.now() - s.frame.presented;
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
  state_->run_to_idle([](Scheduler& scheduler) { scheduler.revoke(); });
}

void Pacer::rest() {
  drain();
  State& s = *state_;
  s.earlier_stretches = s.stepping_time(s.submitter.view());
  s.stretch_begun.reset();
  s.controller.rest();
  s.submitter.watch_for_stalls({});
  s.stage = State::Stage::resting;
  s.after_rest = true;
  s.ending = false;
}

void Pacer::restart(Workload& workload, SnapshotSink* sink) {
  drain();
  state_->run_to_idle([&](Scheduler& scheduler) { scheduler.restart(workload, sink); });
}

void Pacer::redirect(SnapshotSink* sink) {
  drain();
  state_->run_to_idle([&](Scheduler& scheduler) { scheduler.redirect(sink); });
}

void Pacer::run_flat_out(std::uint64_t last_step, const std::function<bool(const PacerStatus&)>& keep_going) {
  State& s = *state_;
  rest();
  s.start_clock();
  Grant grant{.frame = s.frames, .opened = s.now(), .batch_length = flat_out_batch};
  grant.settings.last_step = last_step;
  s.submitter.run_to_idle([&](Scheduler& scheduler) { scheduler.grant(grant); },
                          [&](Scheduler& scheduler) {
                            std::vector<BatchSpan> unframed;
                            const SchedulerView view = s.submitter.take(unframed);
                            if (keep_going && !keep_going(s.status(view))) scheduler.revoke();
                          });
  std::vector<BatchSpan> unframed;
  static_cast<void>(s.submitter.take(unframed));
  rest();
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
