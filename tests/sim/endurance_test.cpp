#include "driver/driver.hpp"
#include "support/devices.hpp"
#include "support/runs.hpp"
#include "surface.hpp"

#include <substep/error.hpp>
#include <substep/handoff.hpp>

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace substep::test {
namespace {

double heap_bytes() {
#ifdef __SANITIZE_ADDRESS__
  return static_cast<double>(__sanitizer_get_current_allocated_bytes());
#else
  return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
#endif
}

/// All that a window runs, less the drawing.
struct Rig {
  Rig(const Interop& interop, std::uint64_t steps)
      : simulation(interop.compute(), scene_with("plummer", {{"particles.count", "260"}})),
        handoff(interop.make_handoff(interop.choose(std::nullopt), simulation.workload().snapshot_bytes())),
        pacer(interop.compute().queue(), simulation.workload(), handoff.get(),
              {.settings = {.rate = {200}, .last_step = steps}}) {}

  void run_and_reset() {
    while (pacer.status().step < pacer.settings().last_step) {
      pacer.begin_frame();
      static_cast<void>(handoff->acquire());
      pacer.end_frame();
    }
    pacer.drain();
    EXPECT_FALSE(simulation.diagnostics().empty());
    simulation.reset();
    pacer.restart(simulation.workload(), handoff.get());
  }

  sim::Simulation simulation;
  std::unique_ptr<Handoff> handoff;
  Pacer pacer;
};

TEST(Endurance, StepsAndResetsLeaveObjectsAndMemoryFlat) {
  const auto surface = render::open_offscreen({64, 64});
  const Interop interop(surface->loader());
  Rig rig(interop, 500);
  while (rig.pacer.summary().frames < 700) rig.run_and_reset();  // Until the history of frames is full.
  const test_driver::Counts before = test_driver::counts();
  const double heap_before = heap_bytes();
  const std::uint64_t steps_before = rig.pacer.status().total_steps;

  for (int reset = 0; reset < 200; ++reset) rig.run_and_reset();
  EXPECT_EQ(rig.pacer.status().total_steps - steps_before, 100'000U);
  EXPECT_GT(before.live_objects, 0);
  EXPECT_EQ(test_driver::counts().live_objects, before.live_objects);
  EXPECT_EQ(test_driver::counts().open_maps, before.open_maps);
  // The summary keeps 16 bytes a frame, up to its limit. A leak of 4 bytes a step would exceed this.
  EXPECT_LT(heap_bytes() - heap_before, 400'000.0);
}

TEST(Endurance, EveryAllocationMayFailCleanly) {
  const auto surface = render::open_offscreen({64, 64});
  const Interop interop(surface->loader());
  const test_driver::Counts idle = test_driver::counts();
  test_driver::set_faults({});
  Rig(interop, 3).run_and_reset();
  const std::int64_t allocations = test_driver::counts().allocations;
  ASSERT_GT(allocations, 5);

  for (int allocation = 1; allocation <= allocations; ++allocation) {
    test_driver::set_faults({.failing_allocation = allocation});
    EXPECT_THAT([&] { Rig(interop, 3).run_and_reset(); }, throws_with<Error>("out of memory")) << allocation;
    EXPECT_EQ(test_driver::counts().live_objects, idle.live_objects) << allocation;
    EXPECT_EQ(test_driver::counts().open_maps, 0) << allocation;
  }
}

}  // namespace
}  // namespace substep::test
