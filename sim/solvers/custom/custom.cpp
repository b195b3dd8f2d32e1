#include "solvers/custom/custom.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "compute/program.hpp"
#include "core/program_state.hpp"
#include "core/spelling.hpp"
#include "scene/common_settings.hpp"
#include "solvers/custom/bound_kernel.hpp"
#include "solvers/custom/kernel_source.hpp"

#include <fmt/format.h>

#include <deque>

namespace substep::sim {
namespace {

Program build_user_program(const SimulationCore& core, const UserKernel& kernel, const UserGridSettings& grid) {
  try {
    return core.device.build(
        {"common/random.cl", "grid/layout.cl", "grid/cells.cl", "custom/neighbours.cl", "custom/prelude.cl"},
        fmt::format("-DSUBSTEP_ITEMS={}u {}", core.store.padded_count(), grid.options()), kernel.source);
  } catch (const BuildError& error) {
    throw InputError(tidy_build_log(error.log()));
  }
}

class CustomSolver final : public Solver {
 public:
  CustomSolver(SimulationCore& core, const Scene& scene, const UserKernel& kernel)
      : core_(core), seed_(scene.parameters.as<RunSettings>().seed) {
    for (const ArraySpec& array : kernel.arrays) core.store.add(array);
    const auto grid = scene.parameters.as<UserGridSettings>();
    const Program program = build_user_program(core, kernel, grid);
    const std::map<std::string, Signature>& signatures = program.state().signatures;
    const std::string file = kernel.file.empty() ? scene.name : kernel.file.string();
    std::vector<std::string> known;
    known.reserve(signatures.size());
    for (const auto& [name, signature] : signatures) known.push_back(name);

    const auto bind = [&](const std::string& name) {
      if (!signatures.contains(name)) {
        throw InputError(fmt::format("{} has no kernel named '{}'{}", file, excerpt(name),
                                     known.empty() ? "" : suggestion(name, known)));
      }
      try {
        return BoundKernel(program.kernel(name), signatures.at(name), scene.parameters, core, spares_);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: kernel {}: {}", file, name, error.what()));
      }
    };
    for (std::size_t index = 0; index < kernel.start.size(); ++index)
      add_passes(start_, bind(kernel.start[index]), ~index, grid);
    for (std::size_t index = 0; index < kernel.steps.size(); ++index)
      add_passes(steps_, bind(kernel.steps[index]), index, grid);
  }

  [[nodiscard]] Passes step() override { return steps_; }

  void configure(const Parameters& parameters, const StepBoundary& /*at*/) override {
    if (grid_) grid_->configure(parameters.as<UserGridSettings>());
    for (const BoundKernel& kernel : kernels_) kernel.configure(parameters, grid_.get());
  }

  void start(cl_command_queue queue) override {
    for (const Pass& pass : start_) pass.enqueue(queue, {.tiles = pass.phase.tiles});
  }

  // A user's kernel cannot be launched to no effect. Later kernels may rely on what earlier ones wrote, so they all run
  // in full and in order. PoCL compiles one for launches that start at 0, again for others, and again for large ones.
  bool warm_up(cl_command_queue queue) override {
    start(queue);
    for (const Pass& pass : steps_) {
      pass.enqueue(queue, {.tiles = 1});
      if (pass.phase.tiles > 1) pass.enqueue(queue, {.first_tile = 1, .tiles = pass.phase.tiles - 1});
    }
    return true;
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& parameters) const override {
    if (kind != FaultKind::crowded) return Solver::likely_cause(kind, parameters);
    return "particles have gathered in one place or left the box; lower neighbours.radius, or set box.low and "
           "box.high around them";
  }

 private:
  // `stream` sets its random numbers apart from the other kernels'.
  void add_passes(Passes& passes, BoundKernel bound, std::uint64_t stream, const UserGridSettings& grid) {
    BoundKernel& kernel = kernels_.emplace_back(std::move(bound));
    if (kernel.takes_neighbours()) {
      if (!grid_) grid_ = std::make_unique<UserGrid>(core_, grid);
      for (Pass& pass : grid_->passes()) passes.push_back(std::move(pass));
    }
    const Phase phase{.name = kernel.name(),
                      .tiles = kernel.groups(),
                      .tiles_per_wave = items_per_wave(core_.device.info(), Effort::heavy) / kernel.group_size()};
    passes.push_back({.phase = phase, .enqueue = [this, &kernel, stream](cl_command_queue queue, const Slice& slice) {
                        kernel.enqueue(queue, moment(slice.step, stream), slice);
                      }});
  }

  [[nodiscard]] BoundKernel::Moment moment(std::uint64_t step, std::uint64_t stream) const {
    const StepClock clock = core_.clock();
    return {.step = step,
            .time = clock.time_at(step),
            .time_step = clock.time_step,
            .seed = checksum(bytes_of(std::array{seed_, step, stream}))};
  }

  SimulationCore& core_;
  std::uint64_t seed_;
  SpareBuffers spares_;
  std::deque<BoundKernel> kernels_;
  std::unique_ptr<UserGrid> grid_;
  Passes start_;
  Passes steps_;
};

const UserKernel& kernel_of(const Scene& scene) {
  if (!scene.kernel) throw InputError("the custom solver needs a [kernel]");
  return *scene.kernel;
}

// Before it is built, only its text can tell.
bool seems_to_use_grid(const Scene& scene) {
  return kernel_of(scene).source.find("NEIGHBOURS") != std::string::npos;
}

// Any array may have a spare for next_NAME, positions and velocities included.
MemoryNeed custom_memory(const Scene& scene) {
  const Precision precision = scene.precision();
  std::size_t bytes = 8 * bytes_per_real(precision);
  if (seems_to_use_grid(scene))
    bytes += NeighbourGrid::bytes_per_particle + 4 * bytes_per_real(precision) + sizeof(cl_uint);
  for (const ArraySpec& array : kernel_of(scene).arrays) bytes += 2 * array.type.bytes(precision);
  return {bytes};
}

// How a user's scene develops is unknown. On the grid, particles may gather and have more neighbours, as swarms do.
CountRule custom_count_rule(const Scene& scene) {
  return seems_to_use_grid(scene) ? CountRule{.developed_cost = 2.0} : CountRule{.largest = 1'048'576};
}

}  // namespace

SolverKind custom_solver() {
  return {.name = "custom",
          .parameters = parameters_of<UserGridSettings>(),
          .make =
              [](SolverContext& context, const Scene& scene) {
                return std::make_unique<CustomSolver>(context.core(), scene, kernel_of(scene));
              },
          .memory = custom_memory,
          .count_rule = custom_count_rule};
}

}  // namespace substep::sim
