#pragma once

#include "core/box.hpp"
#include "core/simulation_core.hpp"
#include "parts/scan.hpp"

namespace substep::sim {

/// How many cells a grid has to its reach, which is the distance within which particles are neighbours. Finer cells
/// leave fewer particles to look at, and cost more to build and visit.
struct Fineness {
  double columns = 4.0;  ///< Along x.
  double rows = 1.0;     ///< Along y and z.
};

/// Sorts particles into cells, afresh in every step, so that those near a point are a few runs of a sorted array.
///
/// Its three passes put each particle in a cell. A kernel of the solver's own then copies the particles to their sorted
/// places, and later ones search those.
///
/// The order follows from the positions and the order before, and nothing else. There are no neighbour lists to
/// overflow. Particles outside the box count as being in its outer cells. A cell with more than 1,024 is a fault, which
/// bounds the time that a launch can take.
class NeighbourGrid {
 public:
  /// Enough for a tank that the particles fill to a quarter, at a particle a cell.
  static constexpr std::size_t cells_per_particle = 4;
  /// Each cell's count and start, and each particle's cell, arrival there, place among the members, and code.
  static constexpr std::size_t bytes_per_particle = (2 * cells_per_particle + 4) * sizeof(cl_uint);

  /// Builds a solver's `files` after the grid's own, so that they can sort and search.
  [[nodiscard]] static Program build_with(const SimulationCore& core, const KernelFiles& files,
                                          const std::string& options);
  /// The longest reach that a periodic box allows.
  [[nodiscard]] static double longest_periodic_reach(const Box& box);
  /// The reach that holds so many `neighbours` when `count` particles fill the box evenly, or else the longest periodic
  /// one.
  [[nodiscard]] static double reach_holding(double neighbours, const Box& box, std::size_t count);

  /// `program` is from build_with().
  NeighbourGrid(SimulationCore& core, const Program& program);
  NeighbourGrid(const NeighbourGrid&) = delete;
  NeighbourGrid& operator=(const NeighbourGrid&) = delete;
  ~NeighbourGrid() = default;

  void configure(const Box& box, double reach, Fineness fineness);
  // These follow each configure().
  /// Sets the SORTING_ARGUMENTS of a kernel that starts with TAKE_PARTICLE.
  void bind_sort(const Kernel& kernel) const;
  /// Sets the arguments `grid` and `starts` of a kernel that searches, with `prefix` before those names. With
  /// no prefix it also sets `codes`, for a kernel that has it.
  void bind_search(const Kernel& kernel, const std::string& prefix = "") const;

  // In this order. They write only scratch memory.
  [[nodiscard]] Pass count_pass();
  [[nodiscard]] Pass scan_pass();
  [[nodiscard]] Pass fill_pass() const { return core_.particle_pass("fill cells", fill_, Writes::scratch); }

 private:
  const SimulationCore& core_;
  std::size_t most_cells_;
  std::size_t cells_ = 1;
  Reals layout_;
  bool counts_are_zeros_ = false;
  cl_mem counts_;
  cl_mem starts_;
  cl_mem bins_;
  cl_mem members_;
  cl_mem codes_;  ///< For kernels/grid/sieve.cl.
  Kernel count_;
  Kernel fill_;
  Scan scan_;
};

/// The baseline for benchmarks: the same sort and the same physics, with the usual search, a neighbour at a time.
[[nodiscard]] SolverKind with_textbook_search(SolverKind kind);

}  // namespace substep::sim
