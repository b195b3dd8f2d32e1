#pragma once

#include "grid/box.hpp"
#include "primitives/scan.hpp"
#include "solver/particle_store.hpp"

namespace substep::sim {

/// How finely a grid divides its reach. Finer cells leave fewer particles to look at, and cost more to build and visit.
struct Fineness {
  double columns = 4.0;  ///< Along x.
  double rows = 1.0;     ///< Along y and z.
};

/// Sorts particles into cells, afresh in every step, so that those near a point are a few runs of a sorted array.
///
/// The order follows from the positions and the order before, and nothing else. There are no neighbour lists to
/// overflow. Particles outside the box count as being in its outer cells. A cell with more than 1,024 is a fault, which
/// bounds the time that a launch can take.
class NeighbourGrid {
 public:
  /// Counts and starts for four cells, a bin, and a place among the members.
  static constexpr std::size_t bytes_per_particle = (4 * 2 + 2 + 1) * sizeof(cl_uint);

  /// `program` holds grid/build.cl, and in it `mover` starts with TAKE_PARTICLE. Its own arguments are the caller's to
  /// set.
  NeighbourGrid(const ParticleStore& store, const cl::Program& program, cl::Kernel mover, const cl::Buffer& faults);
  NeighbourGrid(const NeighbourGrid&) = delete;
  NeighbourGrid& operator=(const NeighbourGrid&) = delete;
  ~NeighbourGrid() = default;

  /// The index of the mover's first own argument.
  static constexpr cl_uint first_own_argument = 6;
  /// The longest reach that a periodic box allows.
  [[nodiscard]] static double longest_periodic_reach(const Box& box);

  /// The reach that holds so many `neighbours` when `count` particles fill the box evenly, or else the longest periodic
  /// one.
  [[nodiscard]] static double reach_holding(double neighbours, const Box& box, std::size_t count);

  void configure(const Box& box, double reach, Fineness fineness);
  /// Sets a SubstepGrid argument, and the cells' starts after it.
  void describe_to(cl::Kernel& kernel, cl_uint index) const;
  /// They write only scratch memory.
  [[nodiscard]] Passes passes();

 private:
  const ParticleStore& store_;
  std::size_t most_cells_;
  std::size_t cells_ = 1;
  std::array<double, 16> description_{};
  bool counted_ = true;  ///< The counts may not be zeros.
  cl::Buffer counts_;
  cl::Buffer starts_;
  cl::Buffer bins_;
  cl::Buffer members_;
  cl::Kernel count_;
  cl::Kernel fill_;
  cl::Kernel mover_;
  Scan scan_;
};

}  // namespace substep::sim
