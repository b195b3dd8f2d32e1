#include "support/virtual_machine.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace substep::test {
namespace {

constexpr Milliseconds mark_cost{0.004};
constexpr Milliseconds outlier{8.0};
constexpr Milliseconds block{20.0};
constexpr std::size_t slots = 3;

}  // namespace

class VirtualMachine::Device final : public HostClock, public BatchQueue, public Workload, public SnapshotSink {
 public:
  explicit Device(Hardware model) : hardware(std::move(model)) {}

  Instant now() override { return time; }
  void sleep_until(Instant moment) override { time = std::max(time, moment) + std::exchange(hardware.oversleep, {}); }

  [[nodiscard]] std::vector<Phase> phases() const override {
    if (hardware.tiles == 1) return {{.name = "step"}};
    return {{.name = "sum", .tiles = hardware.tiles - 1, .scratch_only = true}, {.name = "move"}};
  }
  [[nodiscard]] double time_step() const override { return 0.01; }

  void enqueue(cl_command_queue /*queue*/, const Slice& slice) override {
    const std::uint64_t first = slice.phase == 1 ? hardware.tiles - 1 : slice.first_tile;
    EXPECT_EQ(slice.step, step);
    EXPECT_TRUE(first == tile || first == 0) << "tile " << first << " follows " << tile;
    cost_ += hardware.step_cost * static_cast<double>(slice.tiles) / static_cast<double>(hardware.tiles);
    tile = (first + slice.tiles) % hardware.tiles;
    if (tile == 0) ++step;
  }

  void enqueue_steps(cl_command_queue /*queue*/, StepRange steps) override {
    EXPECT_EQ(steps.first, step);
    cost_ += hardware.step_cost * static_cast<double>(steps.count);
    step += steps.count;
    tile = 0;
  }

  void open() override {
    queued_ = time;
    cost_ = {};
    open_start_ = start_of(Context::steps, time + hardware.start_lag);
  }
  void enqueue(const StepLayout& layout, const Work& work, Workload& workload) override {
    layout.enqueue(work, workload, nullptr);
    time += hardware.enqueue / 2;
  }
  void apply(const Change& change, std::uint64_t at_step) override { change(nullptr, at_step); }

  void close(const std::optional<Snapshot>& snapshot) override {
    time += hardware.enqueue / 2;
    ++batches_;
    if (hardware.blocking_every > 0 && batches_ % hardware.blocking_every == 0) time += block;
    if (snapshot) {
      EXPECT_EQ(snapshot->stamp.step, step);
    }
    Milliseconds cost = 2 * mark_cost + cost_ * std::max(1.0 + hardware.noise * normal_(random_), 0.2);
    if (hardware.outlier_every > 0 && batches_ % hardware.outlier_every == 0) cost += outlier;
    const Instant stepped = std::max(end_of(*open_start_, cost), time);
    busy_until = end_of(stepped, snapshot ? hardware.snapshot : Milliseconds{});
    longest_batch = std::max(longest_batch, cost);
    deepest_backlog = std::max(deepest_backlog, busy_until - time);
    running_.emplace_back(busy_until, DeviceTimes{.first = mark_ending(*open_start_ + mark_cost),
                                                  .stepped = mark_ending(stepped),
                                                  .last = mark_ending(busy_until)});
    open_start_.reset();
  }

  std::optional<DeviceTimes> poll() override {
    if (running_.empty() || running_.front().first > time) return std::nullopt;
    DeviceTimes times = running_.front().second;
    running_.pop_front();
    return times;
  }

  void finish() override { time = std::max(time, open_start_ ? *open_start_ + cost_ : busy_until); }

  std::optional<Slot> reserve() override {
    if (writing_ == slots) return std::nullopt;
    return writing_++;
  }
  cl_mem begin_write(cl_command_queue /*queue*/, Slot /*slot*/) override { return nullptr; }
  void end_write(cl_command_queue /*queue*/, Slot /*slot*/, std::size_t /*bytes*/) override {}
  void publish(Slot /*slot*/, const SnapshotStamp& stamp) override {
    --writing_;
    newest = stamp;
  }

  void draw() { busy_until = end_of(start_of(Context::drawing, time), hardware.draw); }

  Hardware hardware;
  Instant time{Milliseconds{1e6}};
  Instant busy_until;
  Milliseconds longest_batch{};
  Milliseconds deepest_backlog{};
  std::optional<SnapshotStamp> newest;
  std::uint64_t step = 0;
  std::uint64_t tile = 0;

 private:
  enum class Context { steps, drawing };

  // Work that follows on in the same context keeps its turn. Otherwise the other program has had the GPU since our
  // last work ended, and finishes the slice that it is in.
  Instant start_of(Context context, Instant ready) {
    const bool follows_on = std::exchange(context_, context) == context && ready <= busy_until;
    if (!hardware.time_slice || follows_on) return std::max(busy_until, ready);
    turn_left_ = *hardware.time_slice;
    return busy_until + turn_left_ * std::max(std::ceil((ready - busy_until) / turn_left_), 1.0);
  }

  Instant end_of(Instant start, Milliseconds work) {
    if (!hardware.time_slice) return start + work;
    const Milliseconds slice = *hardware.time_slice;
    const double interruptions = std::max(std::ceil((work - turn_left_) / slice), 0.0);
    turn_left_ += interruptions * slice - work;
    return start + work + interruptions * slice;
  }

  [[nodiscard]] CommandTimes mark_ending(Instant end) const {
    const auto stamp = [&](Instant moment) {
      return hardware.timestamp(static_cast<std::uint64_t>(moment.time_since_epoch().count() * 1e6) + 777'000'000);
    };
    return {stamp(queued_), stamp(queued_), stamp(end - mark_cost), stamp(end)};
  }

  Context context_ = Context::steps;
  Milliseconds turn_left_{};
  Instant queued_;
  std::optional<Instant> open_start_;
  Milliseconds cost_{};
  std::deque<std::pair<Instant, DeviceTimes>> running_;
  std::size_t writing_ = 0;
  int batches_ = 0;
  std::mt19937 random_{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  std::normal_distribution<double> normal_;
};

VirtualMachine::VirtualMachine(Hardware hardware, PacingSettings settings)
    : device_(std::make_shared<Device>(std::move(hardware))) {
  settings.drawing = device_->hardware.drawing;
  settings.vsync = device_->hardware.refresh;
  if (const auto kind = device_->hardware.display) {
    settings.vsync = display_.emplace(*kind, settings.vsync.value(), device_->time - Milliseconds{1.234}).stated_rate();
  }
  pacer_.emplace(PacerBackend{.clock = device_, .queue = device_}, *device_, device_.get(),
                 PacerOptions{.settings = settings, .submit_thread = false, .on_frame = [this](const FrameRecord& r) {
                                records_.push_back(r);
                              }});
}

VirtualMachine::~VirtualMachine() = default;

// Stands in for the submit thread, which runs on while the frame thread waits.
void VirtualMachine::pump_until(Instant moment) {
  while (device_->time < moment) device_->sleep_until(std::min(pacer_->pump().value_or(moment), moment));
}

void VirtualMachine::frame() {
  Device& device = *device_;
  pacer_->wait();
  if (const std::optional<Instant> finished = std::exchange(last_finished_, std::nullopt)) {
    pump_until(*finished);
    pacer_->drawing_finished(*finished);
  }
  pacer_->begin_frame();
  DrawReport report{.shown = device.newest};
  const double newest = device.newest ? static_cast<double>(device.newest->step) : 0.0;
  report.position = std::min(pacer_->playhead().value_or(newest), newest);
  drawn_.push_back({*report.position, newest - *report.position});
  pump_until(device.time + device.hardware.prepare);
  report.submitted = device.time;
  device.draw();
  if (display_) {
    present_to_display(report, device.busy_until);
    return;
  }
  pump_until(device.busy_until);
  const Instant drawn = device.time;
  pacer_->drawn(report);
  if (device.hardware.refresh) {
    const Milliseconds period = device.hardware.refresh->period() * pacer_->settings().swap_interval();
    pump_until(Instant(period * std::ceil(drawn.time_since_epoch() / period)));
  }
  pump_until(device.time + device.hardware.swap);
  pacer_->end_frame();
}

void VirtualMachine::present_to_display(DrawReport report, Instant finished) {
  Device& device = *device_;
  const auto wait_until = [&](Instant moment) {
    if (moment > device.time) pump_until(moment + device.hardware.waking * std::exponential_distribution()(random_));
  };
  report.unfinished = true;
  if (device.hardware.shows_end_of_drawing)
    report.has_finished = [&device, finished] { return device.time >= finished; };
  last_finished_ = finished;
  const int interval = pacer_->swap_interval();
  pacer_->drawn(report);
  wait_until(display_->swap(device.time, interval, [finished] { return finished; }));
  pump_until(device.time + device.hardware.swap);
  wait_until(display_->first_write(device.time));
  SwapReport swap;
  if (device.hardware.reports_refreshes) swap.refresh = {.at = display_->last_refresh(device.time)};
  pacer_->end_frame(swap);
}

std::vector<FrameRecord> VirtualMachine::run(std::size_t frames, const std::function<void(std::size_t)>& before) {
  for (std::size_t index = 0; index < frames; ++index) {
    if (before) before(index);
    frame();
  }
  return std::exchange(records_, {});
}

void VirtualMachine::freeze(Milliseconds time) {
  device_->time += time;
}

void VirtualMachine::restart() {
  pacer_->drain();
  device_->step = device_->tile = 0;
  pacer_->restart(*device_, device_.get());
}

Hardware& VirtualMachine::hardware() {
  return device_->hardware;
}

Instant VirtualMachine::now() const {
  return device_->time;
}

Milliseconds VirtualMachine::longest_batch() const {
  return device_->longest_batch;
}

Milliseconds VirtualMachine::deepest_backlog() const {
  return device_->deepest_backlog;
}

}  // namespace substep::test
