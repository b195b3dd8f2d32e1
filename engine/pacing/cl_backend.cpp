// The Pacer's real backend: the steady clock, and batches on an OpenCL queue.

#include <substep/pacer.hpp>
#include <substep/readback.hpp>

#include "base/clock.hpp"
#include "compute/events.hpp"
#include "compute/program.hpp"
#include "engine_files.hpp"
#include "pacing/backend.hpp"
#include "pacing/snapshot_size.hpp"

#include <deque>

namespace substep {
namespace {

// About 20 sampled batches a second cost nothing that shows. It is no multiple of a usual period, so they fall all over
// the frame.
constexpr Milliseconds sample_interval{47.0};
// For one batch. Enough for every kernel of a step, while a batch of many tiny steps does not pay for an event on each.
constexpr std::size_t most_samples = 32;

class SteadyClock final : public HostClock {
 public:
  Instant now() override { return host_now(); }
  void sleep_until(Instant moment) override { substep::sleep_until(moment); }
};

// A sink may also hand out an image, or nothing. Their size says nothing about the snapshot's.
void check_buffer_holds(cl_mem target, std::size_t bytes) {
  if (target == nullptr) return;
  const auto memory = retained<cl::Memory>(target);
  if (memory.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER) return;
  if (const std::size_t room = memory.getInfo<CL_MEM_SIZE>(); bytes > room) throw snapshot_too_large(bytes, room);
}

// An event on every kernel would more than double the cost of small steps, and markers have poor timestamps on several
// drivers. So a batch is timed by empty kernels at its ends.
class ClBatchQueue final : public BatchQueue, private Sampler {
 public:
  explicit ClBatchQueue(cl_command_queue queue) : queue_(retained<cl::CommandQueue>(queue)) {
    if ((queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      throw InputError("the Pacer needs an in-order queue; create it without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    }
    empty_kernel_ =
        cl::Kernel(build_program(queue_, std::string(engine_files::read("kernels/engine/mark.cl"))), "mark");
    enqueue_empty_kernel();  // Some drivers compile at the first launch.
    queue_.finish();
  }
  ClBatchQueue(const ClBatchQueue&) = delete;
  ClBatchQueue& operator=(const ClBatchQueue&) = delete;
  ~ClBatchQueue() override { clFinish(queue_()); }

  void open() override { open_ = {.first = enqueue_empty_kernel()}; }

  void enqueue(const StepLayout& layout, const Work& work, Workload& workload) override {
    const bool sampling = !work.empty() && host_now() >= next_sample_;
    with_cl_errors([&] { layout.enqueue(work, workload, queue_(), sampling ? this : nullptr); });
    if (sampling) next_sample_ = host_now() + sample_interval;
  }

  void apply(const Change& change, std::uint64_t step) override {
    with_cl_errors([&] { change(queue_(), step); });
  }

  void close(const std::optional<Snapshot>& snapshot) override {
    with_cl_errors([&] {
      open_.last = open_.stepped = enqueue_empty_kernel();
      if (snapshot && enqueue_snapshot(*snapshot)) open_.last = enqueue_empty_kernel();
      queue_.flush();
    });
    batches_.push_back(std::move(open_));
  }

  std::optional<DeviceTimes> poll() override {
    if (batches_.empty() || !with_cl_errors([&] { return has_finished(batches_.front().last); })) return std::nullopt;
    const Batch& batch = batches_.front();
    DeviceTimes times{.first = command_times(batch.first),
                      .stepped = command_times(batch.stepped),
                      .last = command_times(batch.last)};
    for (const Sample& sample : batch.samples) {
      if (sample.event() == nullptr) continue;
      times.samples.push_back(sample.what);
      times.samples.back().times = command_times(sample.event);
      if (const auto read = sample.what.bytes > 0 ? read_times(sample.event) : std::nullopt) {
        times.readback_wait = std::max(times.readback_wait.value_or(Milliseconds{}), read->wait);
        times.readback = times.readback.value_or(Milliseconds{}) + read->transfer;
      }
    }
    batches_.pop_front();
    return times;
  }

  void finish() override { check(clFinish(queue_()), "clFinish"); }

 private:
  // NOLINTBEGIN(bugprone-exception-escape): the bindings would throw only on releasing an invalid event.
  struct Sample {
    SampleTimes what;
    cl::Event event;
  };
  struct Batch {
    cl::Event first;
    cl::Event stepped;
    cl::Event last;
    std::vector<Sample> samples;  ///< Kernels now and then, and every read.
  };
  // NOLINTEND(bugprone-exception-escape)

  cl_event* event(std::string_view name, double steps) override {
    if (open_.samples.size() >= most_samples) return nullptr;
    open_.samples.reserve(most_samples);  // So that the address stays good.
    return &open_.samples.emplace_back(Sample{.what = {.name = std::string(name), .steps = steps}}).event();
  }

  cl::Event enqueue_empty_kernel() {
    cl::Event event;
    launch(queue_(), empty_kernel_, {}, &event());
    return event;
  }

  /// Returns whether there was anything to enqueue.
  bool enqueue_snapshot(const Snapshot& snapshot) {
    const std::vector<Readback*> readbacks = snapshot.workload->observe(queue_());
    for (Readback* readback : readbacks) {
      Sample& sample = open_.samples.emplace_back();
      sample.what = {.name = "readback", .bytes = readback->bytes()};
      sample.event() = readback->request(snapshot.stamp.step);
    }
    if (snapshot.sink == nullptr) return !readbacks.empty();
    cl_mem target = snapshot.sink->begin_write(queue_(), snapshot.slot);
    if (!snapshot.sink->max_snapshot_bytes()) check_buffer_holds(target, snapshot.stamp.bytes);
    snapshot.workload->enqueue_snapshot(queue_(), target);
    snapshot.sink->end_write(queue_(), snapshot.slot, snapshot.stamp.bytes);
    return true;
  }

  cl::CommandQueue queue_;
  cl::Kernel empty_kernel_;
  Batch open_;
  std::deque<Batch> batches_;
  Instant next_sample_;
};

PacerBackend make_backend(cl_command_queue queue) {
  return {.clock = std::make_shared<SteadyClock>(),
          .queue = with_cl_errors([&] { return std::make_shared<ClBatchQueue>(queue); })};
}

}  // namespace

Pacer::Pacer(cl_command_queue queue, Workload& workload, SnapshotSink* sink, PacerOptions options)
    : Pacer(make_backend(queue), workload, sink, std::move(options)) {}

}  // namespace substep
