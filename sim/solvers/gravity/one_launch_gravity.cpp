// Every pair, with the forces and the integration in one launch. kernels/gravity/one_launch.cl has the details.

#include "solvers/gravity/force_kernels.hpp"
#include "solvers/gravity/leapfrog.hpp"
#include "solvers/gravity/methods.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

namespace substep::sim {
namespace {

// A group of 8 columns by 64 rows keeps a compute unit busy with as few as 8 bodies of its own.
constexpr std::uint32_t launch_group = 512;
constexpr std::uint32_t launch_columns = 8;
constexpr std::size_t local_bytes = 32U << 10U;  // What every OpenCL device has.

// For each work-item, with at most one group to a compute unit.
std::uint32_t bodies_each(const SimulationCore& core) {
  return divide_up(core.count(), launch_columns * multiprocessors(core.device.info()));
}

// kernels/gravity/chained.cl says what it needs. NVIDIA's own libraries rely on both, for a scan in one pass.
bool can_chain_steps(const DeviceInfo& device) {
  return device.platform.starts_with("NVIDIA");
}

Program build_one_launch(const SimulationCore& core) {
  KernelFiles files{"common/roots.cl", "gravity/pair.cl", "gravity/leapfrog.cl", "gravity/variants.cl",
                    "gravity/one_launch.cl"};
  if (can_chain_steps(core.device.info())) files.emplace_back("gravity/chained.cl");
  return core.device.build(
      files, fmt::format("-DGROUP={} -DCOLUMNS={} -DBODIES={}", launch_group, launch_columns, bodies_each(core)));
}

class OneLaunchGravity final : public Solver {
 public:
  explicit OneLaunchGravity(SimulationCore& core)
      : core_(core),
        groups_{divide_up(core.count(), launch_columns * bodies_each(core)), launch_group},
        leapfrog_(core, core.count()),
        midpoints_{leapfrog_.midpoints(), core.device.allocate_reals(4 * std::size_t{core.count()})},
        progress_(core.device.allocate_zeros(2)),
        program_(build_one_launch(core)) {}

  [[nodiscard]] Passes step() override {
    const auto one = [this](cl_command_queue queue, const Slice& slice) {
      take_step(queue, slice.step, slice.sampler);
    };
    const auto many = [this](cl_command_queue queue, StepRange steps) { take_steps(queue, steps); };
    const auto with_no_bodies = [this](cl_command_queue queue) {
      const ForceKernels& kernels = turns_.front();
      kernels.set({{"count", cl_uint{0}}});
      kernels.force.launch(queue, groups_);
      kernels.measure.launch(queue, groups_);
      kernels.set({{"count", core_.count()}});
      if (chain_) run_chain(queue, 0, nullptr);
    };
    return {{.phase = {.name = "step"}, .enqueue = one, .warm_up = with_no_bodies, .enqueue_steps = many}};
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto newton = parameters.as<NewtonSettings>();
    leapfrog_.configure(newton, at);
    const bool softened = is_softened(core_, newton.softening);
    const auto set_state = [&](const auto& kernels) {
      kernels.set({{"position", core_.store.position()},
                   {"velocity", core_.store.velocity()},
                   {"count", core_.count()},
                   {"softening2", newton.softening * newton.softening},
                   {"dt", at.time_step},
                   {"constant_dt", newton.constant * at.time_step}});
    };
    turns_.clear();
    for (const std::size_t turn : {0U, 1U}) {
      set_state(turns_.emplace_back(program_, softened));
      turns_.back().set({{"midpoint", midpoints_.at(turn)},
                         {"next_midpoint", midpoints_.at(1 - turn)},
                         {"samples", leapfrog_.samples()}});
    }
    if (can_chain_steps(core_.device.info()))
      set_state(chain_.emplace(program_.kernel(softened ? "chain_softened" : "chain_bare", {{"progress", progress_}})));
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
  void take_step(cl_command_queue queue, std::uint64_t step, Sampler* sampler) {
    const bool measuring = leapfrog_.measuring(step);
    const ForceKernels& kernels = turns_.at(turn_);
    (measuring ? kernels.measure : kernels.force)
        .launch(queue, groups_, sample(sampler, measuring ? "step + energy" : "step"));
    turn_ = 1 - turn_;
    leapfrog_.end_step(queue, step);
  }

  // The steps between two that measure the energy are chained.
  void take_steps(cl_command_queue queue, StepRange steps) {
    for (std::uint64_t step = steps.first, end = steps.first + steps.count; step < end;) {
      cl_uint chained = 0;
      while (chain_ && step + chained < end && !leapfrog_.measuring(step + chained)) ++chained;
      Sampler* sampler = chain_ || step == steps.first ? steps.sampler : nullptr;
      chained > 1 ? run_chain(queue, chained, sampler) : take_step(queue, step, sampler);
      step += std::max(chained, 1U);
    }
  }

  void run_chain(cl_command_queue queue, cl_uint steps, Sampler* sampler) {
    const Kernel& chain = chain_.value();
    chain.set({{"midpoint", midpoints_.at(turn_)}, {"next_midpoint", midpoints_.at(1 - turn_)}, {"steps", steps}});
    chain.launch(queue, groups_, sample(sampler, "chained steps", steps));
    turn_ = (turn_ + steps) % 2;
  }

  const SimulationCore& core_;
  WorkGroups groups_;
  Leapfrog leapfrog_;
  std::array<cl_mem, 2> midpoints_;  ///< They take turns: a step reads one while it writes the other.
  cl_mem progress_;
  Program program_;
  std::vector<ForceKernels> turns_;
  std::optional<Kernel> chain_;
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
