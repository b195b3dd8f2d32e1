#include "solver/watchdog.hpp"

#include <cstring>

namespace substep::sim {
namespace {

constexpr Milliseconds look_interval{100.0};
constexpr cl_uint no_fault = 0xFFFFFFFF;
constexpr std::size_t fault_kinds = 4;

using FaultWords = std::array<cl_uint, 8>;

std::optional<Fault> first_fault(const FaultWords& words, std::uint64_t step) {
  for (std::size_t kind = 0; kind < fault_kinds; ++kind) {
    if (words.at(kind) != no_fault) return Fault{static_cast<Fault::Kind>(kind), words.at(kind), step};
  }
  return std::nullopt;
}

}  // namespace

Watchdog::Watchdog(const ParticleStore& store, const cl::Program& program)
    : store_(store), faults_(store.allocate_bytes(sizeof(FaultWords))), watch_(program, "watch_state") {
  // Some drivers compile a kernel at its first launch.
  set_arguments(watch_, store.position(), store.velocity(), cl::Buffer(), faults_, cl_uint{0});
  launch(store.side_queue()(), watch_, store.covering(store.count()));
  clear();
}

void Watchdog::clear() {
  store_.side_queue().enqueueFillBuffer(faults_, no_fault, 0, sizeof(FaultWords));
  store_.side_queue().finish();
  if (!readback_ || latest()) readback_.emplace(store_.queue()(), faults_(), sizeof(FaultWords));
}

void Watchdog::enqueue_watch() {
  set_arguments(watch_, store_.position(), store_.velocity(), store_.buffer_or_null("id"), faults_, store_.count());
  launch(store_.queue()(), watch_, store_.covering(store_.count()));
}

Readback* Watchdog::enqueue_look() {
  if (host_now() < next_look_ || !readback_) return nullptr;
  next_look_ = host_now() + look_interval;
  enqueue_watch();
  return &*readback_;
}

std::optional<Fault> Watchdog::latest() {
  const auto copy = readback_ ? readback_->latest() : nullptr;
  if (!copy) return std::nullopt;
  FaultWords words{};
  std::memcpy(words.data(), copy->bytes.data(), sizeof(words));
  return first_fault(words, copy->step);
}

std::optional<Fault> Watchdog::check(std::uint64_t step) {
  if (const std::optional<Fault> earlier = latest()) return earlier;
  enqueue_watch();
  FaultWords words{};
  store_.queue().enqueueReadBuffer(faults_, CL_TRUE, 0, sizeof(words), words.data());
  return first_fault(words, step);
}

}  // namespace substep::sim
