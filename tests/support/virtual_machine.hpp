#pragma once

// A host, a GPU and a display in virtual time, for testing pacing exactly and at once.

#include "pacing/backend.hpp"

#include <substep/pacer.hpp>

#include <deque>
#include <random>

namespace substep::test {

/// One GPU that runs batches and drawing in the order that they arrive, and pre-empts nothing.
struct Hardware {
  Milliseconds step_cost{2.0};
  std::uint64_t tiles = 64;   ///< In a step. All but the last write only scratch memory.
  double noise = 0.0;         ///< The standard deviation of a batch's cost, as a share of it.
  Milliseconds prepare{0.3};  ///< The host's part of drawing.
  Milliseconds draw{1.5};     ///< The GPU's part.
  Milliseconds snapshot{0.05};
  Milliseconds start_lag{0.02};
  Milliseconds enqueue{0.02};  ///< Host time to send a batch.
  std::optional<Hertz> refresh;
  int outlier_every = 0;   ///< One batch in this many takes 8 ms longer.
  int blocking_every = 0;  ///< The enqueue of one batch in this many blocks for 20 ms.
  Milliseconds swap{};
  Milliseconds oversleep{};  ///< Added to the next sleep, once.
  /// Turns true nanoseconds into what the driver reports.
  std::function<std::uint64_t(std::uint64_t)> timestamp = [](std::uint64_t time) { return time; };
};

/// A Pacer and all that it runs on. Its workload fails the test if a tile is skipped, repeated or out of order.
class VirtualMachine {
 public:
  explicit VirtualMachine(Hardware hardware, PacingSettings settings = {});
  VirtualMachine(const VirtualMachine&) = delete;
  VirtualMachine& operator=(const VirtualMachine&) = delete;
  ~VirtualMachine();

  /// Runs frames, calling `before` ahead of each. Returns the records that arrived meanwhile.
  std::vector<FrameRecord> run(std::size_t frames, const std::function<void(std::size_t)>& before = {});
  /// Lets time pass between two frames.
  void freeze(Milliseconds time);
  /// Starts a new generation, with the layout that hardware() now gives.
  void restart();

  [[nodiscard]] Pacer& pacer() { return *pacer_; }
  [[nodiscard]] Hardware& hardware();
  [[nodiscard]] Instant now() const;
  /// The longest that any batch has run.
  [[nodiscard]] Milliseconds longest_batch() const;
  /// The most device time that the queue has held.
  [[nodiscard]] Milliseconds deepest_backlog() const;

 private:
  class Device;

  void frame();
  void pump_until(Instant moment);

  std::shared_ptr<Device> device_;
  std::vector<FrameRecord> records_;
  std::optional<Pacer> pacer_;
};

}  // namespace substep::test
