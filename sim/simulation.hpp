#pragma once

#include "sizing/default_count.hpp"
#include "solver/solver.hpp"

namespace substep::sim {

/// The most particles of `scene` that fit on `device`.
[[nodiscard]] std::size_t particle_limit(const Scene& scene, const DeviceInfo& device);
/// Device memory for each particle, less the hand-off's.
[[nodiscard]] std::size_t bytes_per_particle(const Scene& scene);

/// A scene, running on a device. Every `step` here is the Pacer's count.
class Simulation {
 public:
  /// Called before each timed trial of a count. Whatever else runs on the device should stop until the constructor
  /// ends.
  using BeforeTrial = std::function<void()>;

  /// Throws InputError, before any long work, if the device lacks the memory or the precision. A count of `auto` is
  /// found by timed trials, the first time that the scene meets the device.
  Simulation(const Compute& compute, const Scene& scene, const BeforeTrial& before_trial = {});
  /// With another solver than the scene's.
  Simulation(const Compute& compute, Scene scene, const SolverKind& solver, const BeforeTrial& before_trial = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] std::size_t count() const { return store_->count(); }
  /// A sentence for the user, if the count is `auto` and the smallest sensible one cannot hold the scene's speed.
  [[nodiscard]] const std::optional<std::string>& speed_shortfall() const { return default_.shortfall; }
  /// A sentence for the user, if the count has just been measured on a busy device, or cannot be kept for the next run.
  [[nodiscard]] const std::optional<std::string>& count_caveat() const { return default_.caveat; }
  [[nodiscard]] Solver& solver() const { return *solver_; }
  /// The simulated time after `step` steps, for a step since the last change.
  [[nodiscard]] double time_at(std::uint64_t step) const { return solver_->clock().time_at(step); }
  /// Steps since the very start, those before a checkpoint included.
  [[nodiscard]] std::uint64_t overall_step(std::uint64_t step) const { return solver_->clock().first_step + step; }
  /// Steps since the start of this run or its last reset, those before a reload included.
  [[nodiscard]] std::uint64_t steps_run(std::uint64_t step) const;
  /// Why the state cannot go on, if that has come to the host's notice.
  [[nodiscard]] std::optional<std::string> fault() const { return describe(solver_->watchdog().latest()); }

  [[nodiscard]] Appearance appearance() const { return solver_->appearance(scene_.parameters); }

  // These return the change to post to the Pacer, which must not outlive this simulation.
  /// Sets a live parameter, or one of the look or the hand. A choice takes its word's index.
  [[nodiscard]] Change adjust(std::string_view key, double value);
  [[nodiscard]] Change touch(const Touch& touch) const;
  /// Moves an obstacle's centre to `place`, at the hand's speed.
  [[nodiscard]] Change drag(std::size_t obstacle, glm::dvec3 place) const;

  // These need the Pacer drained.
  /// Goes back to the initial particles, or to the checkpoint. Restart the Pacer next.
  void reset();
  /// Goes on from where `earlier` is, which must have begun from the same particles. Restart the Pacer next.
  void take_over(const Simulation& earlier, std::uint64_t step);
  /// The particles after `step` steps, which is where the state must be. Before any step they are exactly as given.
  [[nodiscard]] Particles particles(std::uint64_t step) const;
  [[nodiscard]] std::vector<Column> columns() const;
  [[nodiscard]] SavedState state(std::uint64_t step) const;
  [[nodiscard]] std::string state_hash() const;
  /// As fault(), but looks now.
  [[nodiscard]] std::optional<std::string> check(std::uint64_t step) const;

 private:
  void load_start();
  void begin();
  [[nodiscard]] std::optional<std::string> describe(const std::optional<Fault>& fault) const;

  Scene scene_;
  DefaultCount default_;     ///< Empty unless this simulation chose its count.
  SharedParticles initial_;  ///< Null when the scene resumes a checkpoint.
  std::unique_ptr<ParticleStore> store_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace substep::sim
