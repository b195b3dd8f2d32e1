#pragma once

#include "grid/neighbour_grid.hpp"
#include "solver/solver.hpp"

namespace substep::sim {

/// A solver whose step sorts the state into scratch arrays, and then moves each particle by its neighbours and writes
/// it back in the new order. So the state is always in the same buffers, and only the last pass changes it.
class GridSolver : public Solver {
 public:
  [[nodiscard]] std::vector<Phase> phases() const final { return phases_of(passes_); }
  void enqueue(cl_command_queue queue, const Slice& slice) final;
  bool rehearse() final;
  void take_up(std::string_view host_state) override;
  [[nodiscard]] std::vector<Diagnostic> diagnostics() final;

  /// The grid, the ids on both sides, and the extras.
  [[nodiscard]] static std::size_t shared_bytes_per_particle(const RealType& real) {
    return NeighbourGrid::bytes_per_particle + 2 * sizeof(cl_uint) + 4 * real.bytes();
  }

 protected:
  struct Kernels {
    std::vector<std::string_view> files;  ///< They define tally_of, which reads the extras that `move` writes.
    std::string defines;
    const char* sort = nullptr;
    const char* move = nullptr;  ///< Takes its range, the grid, its starts, the faults and the extras first.
  };
  static constexpr cl_uint first_move_argument = 5;
  /// Four sums and then four maxima, over all particles.
  using Tally = std::array<double, 8>;

  GridSolver(ParticleStore& store, const Kernels& kernels);

  void configure_grid(const Box& box, double reach, Fineness fineness);
  /// Sets the arguments of `move` that change with each step.
  virtual void before_move(std::uint64_t /*step*/) {}
  [[nodiscard]] virtual std::vector<Diagnostic> describe(const Tally& tally) const = 0;
  /// One of the four reals that `move` leaves for each particle.
  [[nodiscard]] ParticleField extra(cl_uint component) const { return {&extras_, 4, component}; }
  /// The mean of a sum.
  [[nodiscard]] Diagnostic neighbours_diagnostic(double sum) const;

  const cl::Buffer& id;
  cl::Buffer sorted_id;
  cl::Program program;
  cl::Kernel sort;
  cl::Kernel move;

 private:
  [[nodiscard]] Readback* measure(cl_command_queue queue) final;

  NeighbourGrid grid_;
  Passes passes_;
  LaunchShape tally_shape_;
  cl::Buffer extras_;
  cl::Buffer rows_;
  cl::Kernel tally_;
  Readback readback_;
};

/// The baseline for benchmarks: the same sort and the same physics, with the usual search, a neighbour at a time.
[[nodiscard]] SolverKind with_textbook_search(SolverKind kind);

}  // namespace substep::sim
