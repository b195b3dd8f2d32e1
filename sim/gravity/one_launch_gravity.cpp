#include "gravity/midpoint_gravity.hpp"

#include <fmt/format.h>

#include <array>

namespace substep::sim {
namespace {

constexpr std::uint32_t launch_group = 512;
constexpr std::uint32_t launch_columns = 8;
constexpr std::size_t local_bytes = 32U << 10U;  // What every OpenCL device has.

// For each work-item, with at most one group to a compute unit.
std::uint32_t bodies_each(const ParticleStore& store) {
  return divide_up(store.count(), launch_columns * store.device().compute_units);
}

class OneLaunchGravity final : public MidpointGravity {
 public:
  explicit OneLaunchGravity(ParticleStore& particles)
      : MidpointGravity(particles, particles.count()),
        shape_{divide_up(particles.count(), launch_columns * bodies_each(particles)), launch_group},
        other_midpoint_(particles.allocate(4 * std::size_t{particles.count()})),
        program_(particles.build(
            {"common/roots.cl", "gravity/pair.cl", "gravity/leapfrog.cl", "gravity/variants.cl",
             "gravity/one_launch.cl"},
            fmt::format("-DGROUP={} -DCOLUMNS={} -DBODIES={}", launch_group, launch_columns, bodies_each(particles)))) {
    const auto step = [this](cl_command_queue queue, const Slice& slice) {
      const bool measured = measuring(slice.step);
      launch(queue, measured ? turns_.at(turn_).measure : turns_.at(turn_).force, shape_,
             sample(slice.sampler, measured ? "step + energy" : "step", 1.0));
      turn_ = 1 - turn_;
      end_step(slice.step);
    };
    const auto with_no_bodies = [this](cl_command_queue queue) {
      for (cl::Kernel* kernel : turns_[0].both()) {
        kernel->setArg(count_argument, cl_uint{0});
        launch(queue, *kernel, shape_);
        kernel->setArg(count_argument, store().count());
      }
    };
    passes.push_back({{.name = "step"}, step, with_no_bodies});
  }

 private:
  static constexpr cl_uint count_argument = 5;

  void prepare_steps(const Parameters& parameters) override {
    const double softening = parameters.number("gravity.softening");
    const std::array midpoints{midpoint, other_midpoint_};
    for (const std::size_t turn : {0U, 1U}) {
      turns_.at(turn).choose(program_, softened(parameters));
      for (cl::Kernel* kernel : turns_.at(turn).both()) {
        set_arguments(*kernel, midpoints.at(turn), midpoints.at(1 - turn), store().position(), store().velocity(),
                      samples(), store().count());
        store().real().set_argument(
            *kernel, count_argument + 1,
            {softening * softening, time_step(), parameters.number("gravity.constant") * time_step()});
      }
    }
    turn_ = 0;
  }

  LaunchShape shape_;
  cl::Buffer other_midpoint_;
  cl::Program program_;
  std::array<ForceKernels, 2> turns_;  ///< The two arrays of midpoints take turns to be read.
  std::size_t turn_ = 0;
};

}  // namespace

bool fits_one_launch(const ParticleStore& store) {
  return store.device().kind == DeviceKind::gpu && store.device().max_group_size >= launch_group &&
         4 * store.real().bytes() * launch_group * bodies_each(store) <= local_bytes;
}

std::unique_ptr<Solver> make_one_launch_gravity(ParticleStore& store) {
  return std::make_unique<OneLaunchGravity>(store);
}

}  // namespace substep::sim
