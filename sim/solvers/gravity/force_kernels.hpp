#pragma once

#include "core/simulation_core.hpp"

#include <algorithm>
#include <cmath>

namespace substep::sim {

/// A little short of the largest real.
[[nodiscard]] inline double large_real(Precision precision) {
  return precision == Precision::float64 ? 1e300 : 1e37;
}

/// Whether the faster kernels will do. They let a body pull on itself, by zero times its mass over the softening cubed,
/// and so need that ratio to be finite.
[[nodiscard]] inline bool is_softened(const SimulationCore& core, double softening) {
  return std::max(core.placement().largest_mass, 1.0) < large_real(core.device.precision()) * std::pow(softening, 3);
}

/// Two kernels of gravity/variants.cl. Both sum the same forces, and `measure` the potential too.
struct ForceKernels {
  ForceKernels(const Program& program, bool softened)
      : force(program.kernel(softened ? "force_softened" : "force_bare")),
        measure(program.kernel(softened ? "measure_softened" : "measure_bare")) {}

  void set(std::initializer_list<Argument> arguments) const {
    force.set(arguments);
    measure.set(arguments);
  }

  Kernel force;
  Kernel measure;
};

}  // namespace substep::sim
