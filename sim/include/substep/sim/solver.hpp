#pragma once

// How to add a solver. examples/spring_solver.cpp is a whole one.

#include <substep/device.hpp>
#include <substep/sim/kernel.hpp>
#include <substep/sim/scene.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace substep::sim {

// Only Substep's own solvers see inside these.
struct Appearance;
class SimulationCore;
class Tank;

/// What a solver works with: the particles on the device, and ways to make more arrays, programs and passes. It owns
/// the buffers that it returns, and outlives the solver.
class SolverContext {
 public:
  explicit SolverContext(SimulationCore& core) : core_(&core) {}

  [[nodiscard]] const DeviceInfo& device() const;
  [[nodiscard]] cl_uint count() const;
  /// A real4 for each particle: x, y and z less origin(), and the mass.
  [[nodiscard]] cl_mem position() const;
  /// A real4 for each particle. Its w is the solver's to use.
  [[nodiscard]] cl_mem velocity() const;
  /// Zero, unless the particles start so far from there that single precision would not tell them apart.
  [[nodiscard]] Vector3 origin() const;
  /// The simulated time at the start of a slice's step.
  [[nodiscard]] double time_at(std::uint64_t step) const;

  /// Adds an array to the state. It starts as zeros, and is hashed and kept in checkpoints.
  [[nodiscard]] cl_mem add_array(const ArraySpec& spec);
  /// A value for each particle, in memory that holds nothing from one step to the next.
  [[nodiscard]] cl_mem add_scratch(ValueType type);
  /// Builds OpenCL C, or takes it from the cache. It may use the types real to real16, and TAKE_ITEM. Throws Error.
  [[nodiscard]] Program build(std::string_view source, const std::string& options = "") const;
  /// Runs `kernel` once for each particle, in slices. It takes `uint2 range`, and starts with `TAKE_ITEM(i, range);`.
  [[nodiscard]] Pass particle_pass(const std::string& name, const Kernel& kernel, Writes writes,
                                   Effort effort = Effort::light) const;

  [[nodiscard]] SimulationCore& core() const { return *core_; }

 private:
  SimulationCore* core_;
};

/// A figure that says how well a simulation is going.
struct Diagnostic {
  std::string key;  ///< In JSON summaries.
  std::string label;
  std::string help;
  double value = 0.0;
  bool relative = false;  ///< A share of something, best shown as a percentage.
};

/// An obstacle, at the end of a step. All are in SI units.
struct BodyReading {
  std::string name;
  Vector3 centre;
  Vector3 velocity;
  std::optional<Vector3> force;  ///< Of the liquid's pressure on it. Empty if the solver does not measure that.
};

/// Why a simulation cannot go on.
enum class FaultKind { not_finite, too_fast, crowded, too_many_contacts };

/// The moment between two steps.
struct StepBoundary {
  cl_command_queue queue = nullptr;     ///< For work that must be done before the next step.
  std::uint64_t step = 0;               ///< The next step.
  double time_step = 0.0;               ///< From that step on.
  const SavedState* resumed = nullptr;  ///< The checkpoint, if the state has just been loaded from one.
};

/// The physics of a scene. It enqueues only on the queues that it is handed, and never waits for them.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// The passes of one step, in order. It is asked once.
  [[nodiscard]] virtual Passes step() = 0;
  /// Hands the parameters to the kernels. Called before the first step, and again whenever a live parameter or the
  /// particles have been changed from outside.
  virtual void configure(const Parameters& parameters, const StepBoundary& at) = 0;

  /// By default, the parameter `dt`.
  [[nodiscard]] virtual double time_step(const Parameters& parameters) const;
  /// Enqueues the first values of the solver's own arrays. Not called for a state that comes from a checkpoint.
  virtual void start(cl_command_queue /*queue*/) {}
  /// Launches any kernels that its passes' warm_up does not. Returns whether that has changed the state, which is then
  /// loaded again.
  virtual bool warm_up(cl_command_queue /*queue*/) { return false; }

  /// Called in each step, once a scene's own force has changed the velocities. A solver that carries anything worked
  /// out from them enqueues that work again.
  virtual void velocities_changed(cl_command_queue /*queue*/) {}

  /// Called with each snapshot. Enqueues what diagnostics() needs, and returns the readback to refresh, if any.
  [[nodiscard]] virtual Readback* enqueue_diagnostics(cl_command_queue /*queue*/) { return nullptr; }

  // These may be called while steps run on another thread.
  /// The newest figures that have reached the host.
  [[nodiscard]] virtual std::vector<Diagnostic> diagnostics() { return {}; }
  /// A sentence for each way that the steps so far have fallen short, though they can go on.
  [[nodiscard]] virtual std::vector<std::string> shortcomings() { return {}; }
  /// What most likely led to a fault, and what to do about it.
  [[nodiscard]] virtual std::string likely_cause(FaultKind kind, const Parameters& parameters) const;

  // Only Substep's own solvers can override these.
  /// Adds to what the window knows of any particles: their sizes, their box, and quantities to colour them by.
  virtual void describe(Appearance& /*appearance*/, const Parameters& /*parameters*/) const {}
  /// The walls and obstacles, if it has them.
  [[nodiscard]] virtual Tank* tank() { return nullptr; }
};

/// What a solver needs on the device, beyond positions and velocities. It sets the most particles that a device takes.
struct MemoryNeed {
  std::size_t bytes_per_particle = 0;  ///< In its own arrays and its scratch.
  std::size_t widest_array = 8;        ///< The reals for each particle in its largest buffer.
};

/// What a solver knows about its own cost, on any device. It guides the search for a count of `auto`.
struct CountRule {
  std::size_t smallest = 1024;    ///< With fewer, its scenes no longer look like themselves.
  std::size_t largest = 262'144;  ///< On a GPU. More would add little to the picture, and take long to make and draw.
  double growth = 1.0;            ///< The work for a unit of simulated time grows as the count to this power.
  double developed_cost = 1.0;    ///< What a step costs once the scene has developed, in first steps.
};

/// What the masses of new particles hold.
enum class Masses { real, volumes };

/// When a scene's own force changes the velocities.
enum class ForceTiming {
  before_step,
  /// Half before and half after, which keeps a time-symmetric integrator so.
  around_step,
  /// For a solver whose forces depend on the velocities, and that moves particles by their new ones. Particles at rest
  /// under the force then have no velocity when it looks. The positions are moved too, by what the step would have.
  after_step,
};

/// A solver, as scenes know it.
struct SolverKind {
  std::string name;  ///< What a scene's `solver` says.
  /// From parameters_of(). One with the key of a parameter that every scene has takes its place.
  std::vector<ParameterSpec> parameters;
  /// Other defaults for parameters that every scene has, such as {"look.style", "spheres"}.
  std::vector<std::pair<std::string, std::string>> defaults;
  std::function<std::unique_ptr<Solver>(SolverContext& context, const Scene& scene)> make;
  std::function<MemoryNeed(const Scene& scene)> memory = [](const Scene& /*scene*/) { return MemoryNeed{}; };
  std::function<CountRule(const Scene& scene)> count_rule = [](const Scene& /*scene*/) { return CountRule{}; };

  // Only Substep's own solvers can use these.
  /// If set, checks new particles and gives them their masses. It is given the volume around each where they have none.
  void (*admit)(std::vector<Particle>& particles, const Scene& scene, Masses masses) = nullptr;
  /// If set, looks at loaded particles once they are admitted, and returns a warning for each way that they do not suit
  /// the scene.
  std::vector<std::string> (*doubts)(const std::vector<Particle>& particles, const Scene& scene) = nullptr;
  bool takes_obstacles = false;
  /// Their motions are a kernel's argument, unless the solver moves them on the device, and the room for those is
  /// small.
  std::size_t most_obstacles = 8;
  bool takes_free_bodies = false;
  bool takes_emitters = false;  ///< And drains.
  ForceTiming force_timing = ForceTiming::before_step;
};

/// Lets scenes name `kind` from now on. Throws Error if its name is taken, or if it has no `make`.
void register_solver(SolverKind kind);
/// Throws InputError for an unknown name.
[[nodiscard]] const SolverKind& find_solver(const std::string& name);

}  // namespace substep::sim
