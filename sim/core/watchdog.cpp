#include "core/watchdog.hpp"

#include "compute/cl.hpp"

#include <cstring>

namespace substep::sim {
namespace {

// A look reads every position and velocity. Ten a second cost little, and stop a run before anyone has watched it fail.
constexpr Milliseconds look_interval{100.0};
constexpr cl_uint no_fault = 0xFFFFFFFF;
constexpr std::size_t fault_kinds = 4;

using FaultWords = std::array<cl_uint, 8>;

std::optional<Fault> first_fault(const FaultWords& words, std::uint64_t step) {
  for (std::size_t kind = 0; kind < fault_kinds; ++kind) {
    if (words.at(kind) != no_fault) return Fault{static_cast<FaultKind>(kind), words.at(kind), step};
  }
  return std::nullopt;
}

}  // namespace

Watchdog::Watchdog(KernelDevice& device, const ParticleStore& store, const Program& program)
    : device_(device),
      store_(store),
      faults_(device.allocate_bytes(sizeof(FaultWords))),
      watch_(program.kernel("watch_state", {{"faults", faults_}})),
      readback_(device.make_readback(faults_)) {
  launch(device.setup_queue(), 0);  // Some drivers compile a kernel at its first launch.
}

void Watchdog::clear() {
  enqueue_fill(device_.setup_queue(), faults_, unconverted(no_fault), 0, sizeof(FaultWords));
  finish(device_.setup_queue());
  if (latest()) readback_ = device_.make_readback(faults_);
}

void Watchdog::launch(cl_command_queue queue, cl_uint count) const {
  watch_.set({{"position", store_.position()},
              {"velocity", store_.velocity()},
              {"id", store_.buffer_or_null("id")},
              {"count", count}});
  watch_.launch(queue, device_.covering(store_.count()));
}

Readback* Watchdog::enqueue_look() {
  if (host_now() < next_look_) return nullptr;
  next_look_ = host_now() + look_interval;
  launch(device_.main_queue(), store_.count());
  return readback_.get();
}

std::optional<Fault> Watchdog::latest() const {
  const auto copy = readback_->latest();
  if (!copy) return std::nullopt;
  FaultWords words{};
  std::memcpy(words.data(), copy->bytes.data(), sizeof(words));
  return first_fault(words, copy->step);
}

std::optional<Fault> Watchdog::check(std::uint64_t step) const {
  if (const std::optional<Fault> earlier = latest()) return earlier;
  launch(device_.main_queue(), store_.count());
  FaultWords words{};
  substep::check(
      clEnqueueReadBuffer(device_.main_queue(), faults_, CL_TRUE, 0, sizeof(words), words.data(), 0, nullptr, nullptr),
      "clEnqueueReadBuffer");
  return first_fault(words, step);
}

}  // namespace substep::sim
