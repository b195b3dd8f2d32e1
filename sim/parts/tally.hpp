#pragma once

#include "core/simulation_core.hpp"

#include <array>

namespace substep::sim {

/// Totals over all particles, which reach the host without blocking.
///
/// A step leaves four reals for each particle in extras(). The solver's kernel file defines tally_of(position,
/// velocity, extra), which gives four values to add up and four to take the largest of.
class Tally {
 public:
  static constexpr std::size_t reals_per_particle = 4;
  /// To build after the file that defines tally_of, with options().
  static constexpr std::string_view file = "primitives/tally.cl";
  [[nodiscard]] static std::string options(const SimulationCore& core);

  struct Totals {
    std::array<double, 4> sums{};
    std::array<double, 4> maxima{};
  };

  /// A solver that needs no extras can give any real4 array in their place, and save their memory.
  Tally(SimulationCore& core, const Program& program, cl_mem extras = nullptr);

  [[nodiscard]] cl_mem extras() const { return extras_; }
  /// One of the four reals of each particle.
  [[nodiscard]] ParticleField extra(cl_uint component) const { return {extras_, reals_per_particle, component}; }

  /// Returns the readback to refresh.
  [[nodiscard]] Readback* enqueue(cl_command_queue queue) const;
  /// Empty until the first have arrived. May be called while steps run on another thread.
  [[nodiscard]] std::optional<Totals> latest() const;

 private:
  Precision precision_;
  WorkGroups groups_;
  cl_mem extras_;
  cl_mem rows_;
  Kernel kernel_;
  std::unique_ptr<Readback> readback_;
};

[[nodiscard]] Diagnostic mean_neighbours(double value);
[[nodiscard]] Diagnostic kinetic_energy(double joules);
[[nodiscard]] Diagnostic top_speed(double metres_per_second);

}  // namespace substep::sim
