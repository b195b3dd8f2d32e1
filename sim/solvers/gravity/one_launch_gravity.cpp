// Every pair, with the forces and the integration in one launch. kernels/gravity/one_launch.cl has the details.

#include "solvers/gravity/force_kernels.hpp"
#include "solvers/gravity/leapfrog.hpp"
#include "solvers/gravity/methods.hpp"

#include <fmt/format.h>

#include <array>

namespace substep::sim {
namespace {

// A group of 8 columns by 64 rows keeps a compute unit busy with as few as 8 bodies of its own.
constexpr std::uint32_t launch_group = 512;
constexpr std::uint32_t launch_columns = 8;
constexpr std::size_t local_bytes = 32U << 10U;  // What every OpenCL device has.

// For each work-item, with at most one group to a compute unit.
std::uint32_t bodies_each(const SimulationCore& core) {
  return divide_up(core.count(), launch_columns * core.device.info().compute_units);
}

class OneLaunchGravity final : public Solver {
 public:
  explicit OneLaunchGravity(SimulationCore& core)
      : core_(core),
        groups_{divide_up(core.count(), launch_columns * bodies_each(core)), launch_group},
        leapfrog_(core, core.count()),
        midpoints_{leapfrog_.midpoints(), core.device.allocate_reals(4 * std::size_t{core.count()})},
        program_(core.device.build(
            {"common/roots.cl", "gravity/pair.cl", "gravity/leapfrog.cl", "gravity/variants.cl",
             "gravity/one_launch.cl"},
            fmt::format("-DGROUP={} -DCOLUMNS={} -DBODIES={}", launch_group, launch_columns, bodies_each(core)))) {}

  [[nodiscard]] Passes step() override {
    const auto take_step = [this](cl_command_queue queue, const Slice& slice) {
      const bool measuring = leapfrog_.measuring(slice.step);
      const ForceKernels& kernels = turns_.at(turn_);
      (measuring ? kernels.measure : kernels.force)
          .launch(queue, groups_, sample(slice.sampler, measuring ? "step + energy" : "step"));
      turn_ = 1 - turn_;
      leapfrog_.end_step(queue, slice.step);
    };
    const auto with_no_bodies = [this](cl_command_queue queue) {
      const ForceKernels& kernels = turns_.front();
      kernels.set({{"count", cl_uint{0}}});
      kernels.force.launch(queue, groups_);
      kernels.measure.launch(queue, groups_);
      kernels.set({{"count", core_.count()}});
    };
    return {{.phase = {.name = "step"}, .enqueue = take_step, .warm_up = with_no_bodies}};
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto newton = parameters.as<NewtonSettings>();
    leapfrog_.configure(newton, at);
    turns_.clear();
    for (const std::size_t turn : {0U, 1U}) {
      turns_.emplace_back(program_, is_softened(core_, newton.softening))
          .set({{"midpoint", midpoints_.at(turn)},
                {"next_midpoint", midpoints_.at(1 - turn)},
                {"position", core_.store.position()},
                {"velocity", core_.store.velocity()},
                {"samples", leapfrog_.samples()},
                {"count", core_.count()},
                {"softening2", newton.softening * newton.softening},
                {"dt", at.time_step},
                {"constant_dt", newton.constant * at.time_step}});
    }
    turn_ = 0;
  }

  void velocities_changed(cl_command_queue queue) override {
    leapfrog_.enqueue_midpoints(queue);
    turn_ = 0;
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override {
    return leapfrog_.enqueue_diagnostics(queue);
  }
  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return leapfrog_.diagnostics(); }
  [[nodiscard]] std::string likely_cause(FaultKind /*kind*/, const Parameters& parameters) const override {
    return likely_gravity_fault(parameters);
  }

 private:
  const SimulationCore& core_;
  WorkGroups groups_;
  Leapfrog leapfrog_;
  std::array<cl_mem, 2> midpoints_;  ///< They take turns: a step reads one while it writes the other.
  Program program_;
  std::vector<ForceKernels> turns_;
  std::size_t turn_ = 0;
};

}  // namespace

bool fits_one_launch(const SimulationCore& core) {
  const DeviceInfo& device = core.device.info();
  return device.kind == DeviceKind::gpu && device.max_group_size >= launch_group &&
         4 * core.device.real_bytes() * launch_group * bodies_each(core) <= local_bytes;
}

std::unique_ptr<Solver> make_one_launch_gravity(SimulationCore& core) {
  return std::make_unique<OneLaunchGravity>(core);
}

}  // namespace substep::sim
