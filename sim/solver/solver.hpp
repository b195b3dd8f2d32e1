#pragma once

#include "scene/scene.hpp"
#include "sizing/count_search.hpp"
#include "solver/hand.hpp"
#include "solver/snapshot_packer.hpp"
#include "solver/watchdog.hpp"
#include "walls/obstacle.hpp"

#include <substep/workload.hpp>

#include <mutex>

namespace substep::sim {

/// A figure that says how well a simulation is going.
struct Diagnostic {
  std::string key;  ///< In JSON summaries.
  std::string label;
  std::string help;
  double value = 0.0;
  bool relative = false;  ///< A share of something, best shown as a percentage.
};

/// Steps the particles in a store. Its constructor adds its own arrays to the store.
class Solver : public Workload {
 public:
  explicit Solver(ParticleStore& store);

  /// Takes the live parameters, and enqueues whatever derives from them and from the state. Called between steps:
  /// before the first, and whenever either has been changed from outside.
  void prepare(const Parameters& parameters, std::uint64_t step);
  /// Enqueues the first values of the solver's own arrays. Follows prepare(), unless a saved state is taken up.
  virtual void start() {}
  /// Launches each kernel on the side queue, since some drivers compile one at its first launch. Follows the first
  /// prepare(). Returns whether that has changed the state, which is then loaded again.
  virtual bool rehearse() { return false; }
  /// What it keeps on the host and a checkpoint needs.
  [[nodiscard]] virtual std::string host_state() const { return {}; }
  /// Called when the arrays have been replaced, with the host_state() that goes with them, if any.
  virtual void take_up(std::string_view /*host_state*/) {}

  // These are called between steps too.
  /// As prepare(), for parameters that change only snapshots.
  void restyle(const Parameters& parameters) { packer_.prepare(appearance(parameters), parameters); }
  /// Does nothing unless a step has run since the last touch.
  void touch(const Touch& touch, const Parameters& parameters, std::uint64_t step);
  /// Sends an obstacle's centre gliding towards `place`, as far as the tank allows.
  virtual void drag(std::size_t /*obstacle*/, glm::dvec3 /*place*/, double /*speed*/, std::uint64_t /*step*/) {}

  // These may be called while steps run on another thread.
  /// The newest figures that have reached the host; none at first.
  [[nodiscard]] virtual std::vector<Diagnostic> diagnostics() = 0;
  [[nodiscard]] StepClock clock() const;
  [[nodiscard]] virtual Appearance appearance(const Parameters& parameters) const;
  /// With their centres moved by what they have been dragged by `time`.
  [[nodiscard]] virtual std::vector<Obstacle> obstacles_at(double /*time*/) const { return {}; }
  /// What most likely led to a fault, and what to do about it.
  [[nodiscard]] virtual std::string likely_cause(Fault::Kind kind, const Parameters& parameters) const = 0;

  void set_clock(const StepClock& clock);
  [[nodiscard]] Watchdog& watchdog() { return watchdog_; }

  [[nodiscard]] double time_step() const final { return clock().time_step; }
  [[nodiscard]] std::size_t snapshot_bytes() const final;
  void enqueue_snapshot(cl_command_queue queue, cl_mem target) final { packer_.enqueue(queue, target); }
  [[nodiscard]] std::vector<Readback*> observe(cl_command_queue queue) final;

 protected:
  [[nodiscard]] virtual double choose_time_step(const Parameters& parameters) const { return parameters.number("dt"); }
  virtual void on_prepare(const Parameters& parameters, std::uint64_t step) = 0;
  /// Enqueues whatever its diagnostics need, and returns the readback to refresh, if any.
  [[nodiscard]] virtual Readback* measure(cl_command_queue /*queue*/) { return nullptr; }
  [[nodiscard]] ParticleStore& store() const { return store_; }

 private:
  Solver(ParticleStore& store, const cl::Program& common);

  ParticleStore& store_;
  SnapshotPacker packer_;
  Watchdog watchdog_;
  Hand hand_;
  std::optional<std::uint64_t> touched_at_;
  mutable std::mutex clock_mutex_;
  StepClock clock_;
};

/// What the masses of new particles hold.
enum class Masses { real, volumes };

/// What a solver's folder gives the registry.
struct SolverKind {
  std::string name;
  /// One with the key of a common parameter takes its place.
  std::vector<ParameterSpec> parameters;
  /// Device memory for each particle, in the solver's own arrays and its scratch, beyond a part that does not grow.
  std::size_t (*bytes_per_particle)(const Scene& scene, const RealType& real) = nullptr;
  /// Guides the search for a count of `auto`.
  CountRule (*count_rule)(const Scene& scene) = [](const Scene& /*scene*/) { return CountRule{}; };
  std::function<std::unique_ptr<Solver>(ParticleStore& store, const Scene& scene)> make;
  /// If set, checks new particles and gives them their masses. It is given the volume around each where they have none.
  void (*admit)(Particles& particles, const Scene& scene, Masses masses) = nullptr;
  /// The reals for each particle in its largest buffer.
  std::size_t (*widest_array)(const Scene& scene) = [](const Scene& /*scene*/) -> std::size_t { return 8; };
  bool takes_obstacles = false;
};

}  // namespace substep::sim
