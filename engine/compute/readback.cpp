#include <substep/readback.hpp>

#include "compute/events.hpp"
#include "compute/staging_buffer.hpp"

#include <deque>
#include <mutex>

namespace substep {
namespace {

// Two reads in flight, as there are usually two batches, and one that has finished and waits to be copied out.
constexpr std::size_t slot_count = 3;

}  // namespace

struct Readback::State {
  struct Read {
    cl::Event event;
    const std::byte* data = nullptr;
    std::uint64_t step = 0;
  };

  State(cl_command_queue queue_handle, cl_mem source_handle, std::size_t size, cl_command_queue setup_queue)
      : queue(retained<cl::CommandQueue>(queue_handle)),
        source(retained<cl::Buffer>(source_handle)),
        bytes(size),
        staging(retained<cl::CommandQueue>(setup_queue), slot_count * size) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // The reads write to the staging buffer. Waiting fails on a lost device, where there is nothing left to wait for.
  ~State() {
    if (!reads.empty()) clWaitForEvents(1, &reads.back().event());
  }

  /// Copies the newest finished read out, which frees its slot and those before it. Needs `mutex`.
  void collect() {
    std::optional<Read> finished;
    for (; !reads.empty() && has_finished(reads.front().event); reads.pop_front()) finished = reads.front();
    if (!finished) return;
    Copy copy{.bytes = {finished->data, finished->data + bytes}, .step = finished->step};
    if (const auto times = read_times(finished->event)) {
      copy.wait = times->wait;
      copy.transfer = times->transfer;
    }
    newest = std::make_shared<const Copy>(std::move(copy));
  }

  cl::CommandQueue queue;
  cl::Buffer source;
  std::size_t bytes;
  StagingBuffer staging;
  std::size_t requests = 0;

  std::mutex mutex;  ///< Never held across an enqueue, which may block.
  std::deque<Read> reads;
  std::shared_ptr<const Copy> newest;
};

Readback::Readback(cl_command_queue queue, cl_mem source, std::size_t bytes) : Readback(queue, source, bytes, queue) {}

Readback::Readback(cl_command_queue queue, cl_mem source, std::size_t bytes, cl_command_queue setup_queue)
    : state_(with_cl_errors([&] { return std::make_unique<State>(queue, source, bytes, setup_queue); })) {}

Readback::~Readback() = default;

cl_event Readback::request(std::uint64_t step) {
  return with_cl_errors([&]() -> cl_event {
    State& s = *state_;
    {
      const std::lock_guard lock(s.mutex);
      s.collect();
      if (s.reads.size() == slot_count) return nullptr;
    }
    std::byte* slot = s.staging.data() + (s.requests++ % slot_count) * s.bytes;
    cl::Event event;
    s.queue.enqueueReadBuffer(s.source, CL_FALSE, 0, s.bytes, slot, nullptr, &event);
    const std::lock_guard lock(s.mutex);
    s.reads.push_back({.event = event, .data = slot, .step = step});
    return std::exchange(event(), nullptr);
  });
}

std::size_t Readback::bytes() const {
  return state_->bytes;
}

std::shared_ptr<const Readback::Copy> Readback::latest() {
  const std::lock_guard lock(state_->mutex);
  with_cl_errors([&] { state_->collect(); });
  return state_->newest;
}

}  // namespace substep
