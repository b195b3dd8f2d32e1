#pragma once

#include "scene/scene.hpp"
#include "solver/solver.hpp"

#include <mutex>

namespace substep::sim {

/// The most particles of `scene` that fit on `device`.
[[nodiscard]] std::size_t particle_limit(const Scene& scene, const DeviceInfo& device);

/// A scene, running on a device.
class Simulation {
 public:
  /// Throws InputError, before any long work, if the device lacks the memory or the precision.
  Simulation(const Compute& compute, const Scene& scene);
  /// With another solver than the scene's.
  Simulation(const Compute& compute, Scene scene, const SolverKind& solver);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] std::size_t count() const { return initial_.size(); }
  [[nodiscard]] Solver& solver() const { return *solver_; }
  /// The simulated time after `step` steps, for a step since the last change.
  [[nodiscard]] double time_at(std::uint64_t step) const;

  /// Sets a live parameter. Returns the change to post to the Pacer, which must not outlive this simulation.
  [[nodiscard]] Change adjust(std::string_view key, double value);
  /// Sets a parameter that the solver does not read, such as the look's.
  void restyle(std::string_view key, double value) { scene_.parameters.set(key, value); }

  // These block, and need the Pacer drained.
  /// Goes back to the initial particles. Restart the Pacer next.
  void reset();
  /// The particles after `step` steps, which is where the state must be. At step 0 they are exactly as given.
  [[nodiscard]] Particles particles(std::uint64_t step) const;
  [[nodiscard]] std::string state_hash() const;

 private:
  void prepare(const Parameters& parameters, std::uint64_t step, double time);

  Scene scene_;
  Particles initial_;
  std::unique_ptr<ParticleStore> store_;
  std::unique_ptr<Solver> solver_;

  struct Epoch {
    std::uint64_t step = 0;
    double time = 0.0;
    double time_step = 0.0;
  };
  mutable std::mutex epoch_mutex_;
  Epoch epoch_;
};

}  // namespace substep::sim
