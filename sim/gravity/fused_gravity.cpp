#include "gravity/conservation.hpp"
#include "gravity/gravity.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::uint64_t most_steps_per_launch = 1U << 24U;

std::size_t group_size(const ParticleStore& store) {
  if (store.device().kind == DeviceKind::cpu) return 1;
  return std::min<std::size_t>(store.count(), store.device().max_group_size);
}

class FusedGravity final : public GravitySolver {
 public:
  explicit FusedGravity(ParticleStore& particles)
      : GravitySolver(particles), shape_{.groups = 1, .group_size = group_size(particles)}, conservation_(particles) {
    const cl::Program program =
        particles.build({"common/roots.cl", "gravity/pair.cl", "gravity/leapfrog.cl", "gravity/fused.cl"},
                        fmt::format("-DGROUP={} -DCOUNT={}", shape_.group_size, particles.count()));
    run_ = cl::Kernel(program, "run_steps");
    sample_ = cl::Kernel(program, "sample_bodies");
    set_arguments(run_, particles.position(), particles.velocity());
    set_arguments(sample_, particles.position(), particles.velocity(), conservation_.samples());
  }

  void enqueue(cl_command_queue queue, const Slice& slice) override { run(queue, 1, slice.sampler); }

  void enqueue_steps(cl_command_queue queue, StepRange steps) override {
    for (std::uint64_t done = 0; done < steps.count; done += most_steps_per_launch) {
      run(queue, std::min(steps.count - done, most_steps_per_launch), steps.sampler);
    }
  }

  [[nodiscard]] Readback* measure(cl_command_queue queue) override {
    launch(queue, sample_, store().covering(store().count()));
    conservation_.enqueue_latest();
    return conservation_.readback();
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return conservation_.diagnostics(); }

 private:
  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    const RealType& real = store().real();
    const double constant = parameters.number("gravity.constant");
    const double softening = parameters.number("gravity.softening");
    real.set_argument(run_, 2, {softening * softening});
    real.set_argument(run_, 3, {time_step()});
    real.set_argument(run_, 4, {constant * time_step()});
    real.set_argument(sample_, 3, {softening * softening});

    cl_command_queue queue = store().queue()();
    run(queue, 0, nullptr);  // Some drivers compile a kernel at its first launch.
    conservation_.restart(constant);
    launch(queue, sample_, store().covering(store().count()));
    conservation_.enqueue_baseline();
  }

  void run(cl_command_queue queue, std::uint64_t steps, Sampler* sampler) {
    run_.setArg(5, static_cast<cl_uint>(steps));
    launch(queue, run_, shape_, sample(sampler, "fused steps", static_cast<double>(steps)));
  }

  LaunchShape shape_;
  Conservation conservation_;
  cl::Kernel run_;
  cl::Kernel sample_;
};

}  // namespace

std::unique_ptr<Solver> make_fused_gravity(ParticleStore& store) {
  return std::make_unique<FusedGravity>(store);
}

}  // namespace substep::sim
