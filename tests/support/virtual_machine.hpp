#pragma once

// A host, a GPU and a display in virtual time, for testing pacing exactly and at once.

#include "display_model.hpp"
#include "pacing/backend.hpp"

#include <substep/pacer.hpp>

#include <deque>
#include <random>

namespace substep::test {

/// One GPU that runs batches and drawing in the order that they arrive, and pre-empts only for another program.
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
  /// Frames then go to this kind of display, at the rate `refresh`, as a Presenter sends them.
  std::optional<validation::DisplayKind> display;
  bool reports_refreshes = false;
  bool shows_end_of_drawing = false;
  Milliseconds waking{};  ///< The mean delay in waking from a wait for that display. Some are many times longer.
  /// Another program keeps the GPU busy, and takes turns of this length with our steps and with our drawing.
  std::optional<Milliseconds> time_slice;
  DrawingDevice drawing = DrawingDevice::same_gpu;  ///< What the Pacer is told.
};

/// What one frame drew.
struct Drawn {
  double position = 0.0;  ///< In steps.
  double beyond = 0.0;    ///< How many steps later its newest snapshot was.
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
  [[nodiscard]] validation::DisplayModel& display() { return display_.value(); }
  /// One for each frame so far.
  [[nodiscard]] const std::vector<Drawn>& drawn() const { return drawn_; }
  /// The longest that any batch has run.
  [[nodiscard]] Milliseconds longest_batch() const;
  /// The most device time that the queue has held.
  [[nodiscard]] Milliseconds deepest_backlog() const;

 private:
  class Device;

  void frame();
  void present_to_display(DrawReport report, Instant finished);
  void pump_until(Instant moment);

  std::shared_ptr<Device> device_;
  std::vector<FrameRecord> records_;
  std::optional<validation::DisplayModel> display_;
  std::optional<Instant> last_finished_;
  std::vector<Drawn> drawn_;
  std::mt19937 random_{11};  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  std::optional<Pacer> pacer_;
};

}  // namespace substep::test
