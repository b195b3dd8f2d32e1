#pragma once

#include "core/simulation_core.hpp"
#include "scene/box_settings.hpp"
#include "scene/obstacle.hpp"

#include <substep/sim/solver.hpp>

#include <mutex>

namespace substep::sim {

/// The settings of a solver in SI units, under gravity, in a closed box.
struct TankSettings : Settings {
  std::optional<double> dt = number_or_auto({.key = "dt",
                                             .help = "The fixed time step; auto keeps it stable",
                                             .unit = "s",
                                             .effect = Effect::live,
                                             .min = 1e-30,
                                             .max = 1e30});
  double gravity = number({.key = "gravity.acceleration",
                           .help = "The strength of gravity",
                           .unit = "m/s^2",
                           .effect = Effect::live,
                           .value = 9.81,
                           .max = 1e4,
                           .slider_max = 20.0});
  double tilt = number({.key = "gravity.tilt",
                        .help = "Turns gravity from down towards x",
                        .unit = "degrees",
                        .effect = Effect::live,
                        .min = -360.0,
                        .max = 360.0,
                        .slider_min = -180.0,
                        .slider_max = 180.0});
  BoxSettings box = group<BoxSettings>(BoxDeclaration{.what = "the tank", .value = {{0, 0, 0}, {1, 1, 1}}});

  /// For scales that follow from the particles' weight, and must not vanish with it.
  [[nodiscard]] double gravity_for_scales() const { return std::max(gravity, 1.0); }
  /// The cause of a fault, if it is a dt that the user has set above the `stable` one.
  [[nodiscard]] std::optional<std::string> blame_time_step(double stable) const;
  /// Throws InputError, naming one that is not in the box.
  void check_inside(const Particles& particles) const;
};

/// What the device last said of an obstacle.
struct MeasuredBody {
  glm::dvec3 centre{};
  glm::dmat3 axes{1.0};
  glm::dvec3 velocity{};
  glm::dvec3 force{};
};

/// A solver's boundaries: the box, the obstacles in it, and gravity.
class Tank {
 public:
  /// To build before a kernel that takes `walls` and `obstacles`, with options().
  static constexpr std::string_view layout_file = "walls/layout.cl";
  static constexpr std::string_view shapes_file = "walls/shapes.cl";
  static constexpr std::string_view surfaces_file = "walls/surfaces.cl";
  [[nodiscard]] std::string options() const;

  /// The solver meets `solids`: the scene's obstacles, made as thick as it needs.
  Tank(SimulationCore& core, const Scene& scene, std::vector<Obstacle> solids);

  void configure(const TankSettings& settings);
  /// `pass`, with its kernel's arguments `walls` and `obstacles` set to where they are in each step.
  [[nodiscard]] Pass with_walls(const Kernel& kernel, Pass pass) const;

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] glm::dvec3 gravity() const { return gravity_; }
  [[nodiscard]] const std::vector<Obstacle>& solids() const { return solids_; }
  /// The argument `obstacles`. Null if there are none.
  [[nodiscard]] cl_mem shapes() const { return shapes_; }
  /// Of an obstacle that is not free, by its travel and the mouse.
  [[nodiscard]] glm::dvec3 centre_at(std::size_t obstacle, double time) const;
  /// Whether it travels, spins or has ever been dragged.
  [[nodiscard]] bool is_driven(std::size_t obstacle) const;
  /// Where the mouse holds a free body, and in w the mouse's speed. Empty once it has let go.
  [[nodiscard]] std::optional<glm::dvec4> grip_at(std::size_t obstacle, double time) const;
  /// `measure` gives each obstacle at a time, or none if the device has not yet said. Any thread may call it.
  void measure_with(std::function<std::vector<MeasuredBody>(double time)> measure) { measure_ = std::move(measure); }

  /// Adds the box, and gives speeds their unit.
  void describe(Appearance& appearance) const;
  /// At the foot of a column of `density` that fills half of the tank, to two digits.
  [[nodiscard]] double typical_pressure(const TankSettings& settings, double density) const;

  /// Between steps. From `time` on, moves an obstacle's centre at `speed` towards `place`, as far as the box allows.
  void drag(std::size_t obstacle, glm::dvec3 place, double speed, double time);
  // These two may be called while steps run on another thread.
  /// As they are drawn: moved by what they have been dragged by `time`, and free bodies where they then are.
  [[nodiscard]] std::vector<Obstacle> obstacles_at(double time) const;
  [[nodiscard]] std::vector<BodyReading> readings_at(double time) const;
  /// For a checkpoint. Empty if nothing has been dragged.
  [[nodiscard]] std::string save_drags() const;
  /// From save_drags(). Those of another set of obstacles count as none.
  void restore_drags(std::string_view saved);

 private:
  /// How far an obstacle has been dragged. It moves evenly between two times, so that particles can give way.
  /// For a free body, `to` is where it is held until `end`, and from.x is the speed. Checkpoints hold its bytes.
  struct Drag {
    glm::dvec3 from{};
    glm::dvec3 to{};
    double start = 0.0;
    double end = 0.0;

    [[nodiscard]] glm::dvec3 shift_at(double time) const;
    [[nodiscard]] glm::dvec3 velocity_at(double time) const;
  };

  [[nodiscard]] Reals walls_at(double time) const;

  const SimulationCore& core_;
  Box box_;
  std::vector<Obstacle> obstacles_;
  std::vector<Obstacle> solids_;
  cl_mem shapes_;
  std::function<std::vector<MeasuredBody>(double time)> measure_;
  glm::dvec3 gravity_{};
  mutable std::mutex drags_mutex_;  ///< For writing them, and for reading them beside the steps.
  std::vector<Drag> drags_;
};

}  // namespace substep::sim
