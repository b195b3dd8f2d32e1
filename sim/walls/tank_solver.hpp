#pragma once

#include "grid/grid_solver.hpp"

namespace substep::sim {

/// A grid solver in SI units, under gravity, in a closed box with obstacles. Its `move` kernel takes the Walls and the
/// obstacles first.
class TankSolver : public GridSolver {
 public:
  [[nodiscard]] std::string host_state() const final;
  void take_up(std::string_view host_state) final;
  void drag(std::size_t obstacle, glm::dvec3 place, double speed, std::uint64_t step) final;
  [[nodiscard]] std::vector<Obstacle> obstacles_at(double time) const final;

 protected:
  static constexpr cl_uint first_own_argument = first_move_argument + 2;

  /// The files are built after walls/walls.cl.
  TankSolver(ParticleStore& store, const Parameters& parameters, Kernels kernels);

  /// Takes gravity, and configures the grid.
  void prepare_tank(const Parameters& parameters, double reach, Fineness fineness);
  [[nodiscard]] const Box& box() const { return box_; }
  /// With the tank, and speeds in its units.
  [[nodiscard]] Appearance tank_appearance(const Parameters& parameters) const;
  /// At the foot of a column of `density` that fills half of the tank, to two digits.
  [[nodiscard]] double typical_pressure(const Parameters& parameters, double density) const;
  /// From the first sum and the first maximum.
  [[nodiscard]] static std::vector<Diagnostic> motion_diagnostics(const Tally& tally);
  /// The cause of a fault, if it is a dt that the user has set above the automatic one.
  [[nodiscard]] static std::optional<std::string> blame_time_step(const Parameters& parameters, double stable);

 private:
  void before_move(std::uint64_t step) final;

  Box box_;
  std::vector<Obstacle> obstacles_;
  mutable std::mutex glides_mutex_;  ///< For writing them, and for reading them beside the steps.
  std::vector<Glide> glides_;
  cl::Buffer shapes_;
  glm::dvec3 gravity_{};
};

/// `specs`, with the box, gravity, and an automatic dt.
[[nodiscard]] std::vector<ParameterSpec> tank_parameters(std::vector<ParameterSpec> specs);
/// Throws InputError, naming one that is not.
void check_inside_box(const Particles& particles, const Parameters& parameters);

}  // namespace substep::sim
