// Every pair of a tiny system, with many steps in one launch.

#include "solvers/gravity/conservation.hpp"
#include "solvers/gravity/methods.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::uint64_t most_steps_per_launch = 1U << 24U;  // Well within the kernel's 32-bit counter.

WorkGroups one_group(const SimulationCore& core) {
  if (core.device.is_cpu()) return {.count = 1, .size = 1};
  return {.count = 1, .size = std::min<std::size_t>(core.count(), core.device.info().max_group_size)};
}

class FusedGravity final : public Solver {
 public:
  explicit FusedGravity(SimulationCore& core)
      : core_(core),
        group_(one_group(core)),
        conservation_(core),
        program_(core.device.build({"common/roots.cl", "gravity/pair.cl", "gravity/leapfrog.cl", "gravity/fused.cl"},
                                   fmt::format("-DGROUP={} -DCOUNT={}", group_.size, core.count()))),
        run_(program_.kernel("run_steps")),
        sample_(program_.kernel("sample_bodies", {{"samples", conservation_.samples()}})) {
    for (const Kernel* kernel : {&run_, &sample_}) {
      kernel->set({{"position", core.store.position()}, {"velocity", core.store.velocity()}});
    }
  }

  [[nodiscard]] Passes step() override {
    const auto many = [this](cl_command_queue queue, StepRange steps) {
      for (std::uint64_t done = 0; done < steps.count; done += most_steps_per_launch) {
        run(queue, std::min(steps.count - done, most_steps_per_launch), steps.sampler);
      }
    };
    return {{.phase = {.name = "step"},
             .enqueue = [this](cl_command_queue queue, const Slice& slice) { run(queue, 1, slice.sampler); },
             .warm_up = [this](cl_command_queue queue) { run(queue, 0, nullptr); },
             .enqueue_steps = many}};
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto newton = parameters.as<NewtonSettings>();
    run_.set({{"dt", at.time_step}, {"constant_dt", newton.constant * at.time_step}});
    for (const Kernel* kernel : {&run_, &sample_}) kernel->set({{"softening2", newton.softening * newton.softening}});
    const bool has_baseline = conservation_.restart(newton, at).has_value();
    sample_.launch(at.queue, core_.device.covering(core_.count()));
    if (!has_baseline) conservation_.enqueue_baseline(at.queue);
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override {
    sample_.launch(queue, core_.device.covering(core_.count()));
    conservation_.enqueue_latest(queue);
    return conservation_.readback();
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return conservation_.diagnostics(); }
  [[nodiscard]] std::string likely_cause(FaultKind /*kind*/, const Parameters& parameters) const override {
    return likely_gravity_fault(parameters);
  }

 private:
  void run(cl_command_queue queue, std::uint64_t steps, Sampler* sampler) const {
    run_.set({{"steps", static_cast<cl_uint>(steps)}});
    run_.launch(queue, group_, sample(sampler, "fused steps", static_cast<double>(steps)));
  }

  const SimulationCore& core_;
  WorkGroups group_;
  Conservation conservation_;
  Program program_;
  Kernel run_;
  Kernel sample_;
};

}  // namespace

std::unique_ptr<Solver> make_fused_gravity(SimulationCore& core) {
  return std::make_unique<FusedGravity>(core);
}

}  // namespace substep::sim
