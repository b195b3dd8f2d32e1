#pragma once

#include "core/mouse_force.hpp"
#include "core/mouse_state.hpp"
#include "core/passes.hpp"
#include "core/snapshot_packer.hpp"
#include "core/watchdog.hpp"

#include <mutex>

namespace substep::sim {

/// What every simulation has on the device, whatever its solver. Substep's own solvers use it directly, and others
/// through a SolverContext.
class SimulationCore {
 public:
  SimulationCore(const Compute& compute, Precision precision, const Placement& placement)
      : device(compute, precision),
        store(device, placement),
        common_program(
            device.build({"common/snapshot.cl", "common/faults.cl", "common/watch.cl", "common/mouse_force.cl"})),
        packer(device, store, common_program),
        watchdog(device, store, common_program),
        mouse(device, store, common_program) {}

  [[nodiscard]] cl_uint count() const { return store.count(); }
  [[nodiscard]] const Placement& placement() const { return store.placement(); }

  /// Runs `kernel` once for each particle, in work-groups of any size unless one is given.
  [[nodiscard]] Pass particle_pass(const std::string& name, const Kernel& kernel, Writes writes,
                                   Effort effort = Effort::light,
                                   std::optional<std::size_t> group_size = std::nullopt) const {
    return ItemLauncher(device, kernel, count(), effort, group_size).pass(name, writes);
  }

  // These two may be called while steps run on another thread.
  [[nodiscard]] StepClock clock() const {
    const std::lock_guard lock(clock_mutex_);
    return clock_;
  }
  void set_clock(const StepClock& clock) {
    const std::lock_guard lock(clock_mutex_);
    clock_ = clock;
  }

  KernelDevice device;
  ParticleStore store;
  Program common_program;
  SnapshotPacker packer;
  Watchdog watchdog;
  MouseForceKernel mouse;
  /// For users' kernels. Only the thread that enqueues the steps may touch it.
  MouseState mouse_state;
  /// Readbacks that a solver's parts own, which are refreshed after Solver::enqueue_diagnostics.
  std::vector<Readback*> observed;
  /// For benchmarks: grids made from now on find neighbours in the 27 cells around, each as wide as the reach.
  bool textbook_search = false;

 private:
  mutable std::mutex clock_mutex_;
  StepClock clock_;
};

}  // namespace substep::sim
