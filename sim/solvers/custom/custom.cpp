#include "solvers/custom/custom.hpp"

#include "solvers/custom/user_program.hpp"

#include <algorithm>
#include <bit>

namespace substep::sim {
namespace {

class CustomSolver final : public Solver {
 public:
  CustomSolver(SimulationCore& core, const Scene& scene) : program_(core, scene, true) {}

  [[nodiscard]] Passes step() override { return program_.steps(); }
  void configure(const Parameters& parameters, const StepBoundary& /*at*/) override { program_.configure(parameters); }
  void start(cl_command_queue queue) override { program_.start(queue); }
  bool warm_up(cl_command_queue queue) override {
    program_.warm_up(queue);
    return true;
  }
  void describe(Appearance& appearance, const Parameters& /*parameters*/) const override {
    program_.describe(appearance);
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& parameters) const override {
    if (kind != FaultKind::crowded) return Solver::likely_cause(kind, parameters);
    return "particles have gathered in one place or left the box; lower neighbours.radius, or set box.low and "
           "box.high around them";
  }

 private:
  UserProgram program_;
};

const UserKernel& kernel_of(const Scene& scene) {
  if (!scene.kernel) throw InputError("the custom solver needs a [kernel]");
  return *scene.kernel;
}

// Before it is built, only its text can tell.
bool seems_to_use_grid(const Scene& scene) {
  return kernel_of(scene).source.find("NEIGHBOURS") != std::string::npos;
}

// Positions and velocities may have second buffers too. The scene's own arrays are counted for any solver.
MemoryNeed custom_memory(const Scene& scene) {
  const Precision precision = scene.precision();
  std::size_t bytes = 8 * bytes_per_real(precision);
  if (seems_to_use_grid(scene))
    bytes += NeighbourGrid::bytes_per_particle + 4 * bytes_per_real(precision) + sizeof(cl_uint);
  return {bytes};
}

// How a user's scene develops is unknown. On the grid, particles may gather and have more neighbours, as swarms do.
CountRule custom_count_rule(const Scene& scene) {
  CountRule rule = seems_to_use_grid(scene) ? CountRule{.developed_cost = 2.0} : CountRule{.largest = 1'048'576};
  // A field costs the same with any count. Where it alone takes the frame, few particles would be no faster, and lost
  // in it.
  constexpr std::size_t cells_per_particle = 8;
  for (const FieldSpec& field : scene.fields()) {
    rule.smallest = std::clamp(std::bit_ceil(field.size.cells() / cells_per_particle), rule.smallest, rule.largest / 2);
  }
  return rule;
}

}  // namespace

SolverKind custom_solver() {
  return {.name = "custom",
          .parameters = parameters_of<UserGridSettings>(),
          .make =
              [](SolverContext& context, const Scene& scene) {
                static_cast<void>(kernel_of(scene));
                return std::make_unique<CustomSolver>(context.core(), scene);
              },
          .memory = custom_memory,
          .count_rule = custom_count_rule};
}

}  // namespace substep::sim
