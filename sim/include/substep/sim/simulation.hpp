#pragma once

#include <substep/device.hpp>
#include <substep/sim/scene_file.hpp>
#include <substep/sim/solver.hpp>
#include <substep/workload.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// A copy of the particles on the host. Each keeps its index for the whole of a run, however the solver sorts them.
/// In a scene with emitters or drains, those that are absent have a mass of 0.
struct ParticleArrays {
  std::vector<Vector3> positions;
  std::vector<Vector3> velocities;
  std::vector<double> masses;
  std::vector<Column> columns;  ///< The solver's own arrays that are `exported`.
};

/// A simulation's figures at one moment.
struct Measurement {
  std::uint64_t step = 0;               ///< As the Pacer counts.
  std::vector<Diagnostic> diagnostics;  ///< The solver's own.
  std::vector<Diagnostic> metrics;      ///< Those that the scene declares, in its order.
};

/// The most particles of `scene` that fit on `device`.
[[nodiscard]] std::size_t particle_limit(const Scene& scene, const DeviceInfo& device);
/// Device memory for each particle, less the hand-off's.
[[nodiscard]] std::size_t bytes_per_particle(const Scene& scene);

/// A scene on a device. Call run() to step it, or give its workload() to a Pacer.
class Simulation {
 public:
  /// Called before each timed trial of a count, or of the shapes of work-groups. Whatever else runs on the device
  /// should stop until the constructor ends.
  using BeforeTrial = std::function<void()>;

  /// Throws InputError, before any long work, if the device lacks the memory or the precision. A count of `auto` is
  /// found by timed trials, the first time that the scene meets the device. It enqueues nothing on `compute`'s queue,
  /// so one simulation can be made on another thread while a second runs.
  Simulation(const Compute& compute, const Scene& scene, const BeforeTrial& before_trial = {});
  /// With another solver than the scene's.
  Simulation(const Compute& compute, Scene scene, const SolverKind& solver, const BeforeTrial& before_trial = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // These may be called while a Pacer runs the steps.
  [[nodiscard]] const Scene& scene() const;
  [[nodiscard]] std::size_t count() const;
  /// For a Pacer on `compute`'s queue, which must not outlive this simulation.
  [[nodiscard]] Workload& workload() const;
  /// The simulated time after `step` of the Pacer's steps, for a step since the time step last changed.
  [[nodiscard]] double time_at(std::uint64_t step) const;
  /// The Pacer's `step` as a count from the very start, those before a checkpoint included.
  [[nodiscard]] std::uint64_t overall_step(std::uint64_t step) const;
  /// The Pacer's `step` as a count from the start of this run or its last reset, those before a reload included.
  [[nodiscard]] std::uint64_t steps_run(std::uint64_t step) const;
  /// The newest that have reached the host. They are refreshed with each snapshot, and at the end of run().
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
  /// The same with the scene's metrics, and the step that they are of. Empty until they have arrived, and for the
  /// instant in which only some of a newer set has.
  [[nodiscard]] std::optional<Measurement> latest_measurement() const;
  /// Each obstacle after `step` of the Pacer's steps. Free bodies and forces are refreshed as the diagnostics are.
  [[nodiscard]] std::vector<BodyReading> bodies(std::uint64_t step) const;
  /// A sentence for each way that the steps have fallen short, such as a solve that did not converge.
  [[nodiscard]] std::vector<std::string> shortcomings() const;
  /// Why the state cannot go on, if that has come to the host's notice.
  [[nodiscard]] std::optional<std::string> fault() const;
  /// A sentence for the user, if the count is `auto` and the smallest sensible one cannot hold the scene's speed.
  [[nodiscard]] const std::optional<std::string>& speed_shortfall() const;
  /// A sentence for the user, if the count has just been measured on a busy device, or cannot be kept for the next run.
  [[nodiscard]] const std::optional<std::string>& count_caveat() const;
  /// A sentence for each way that loaded particles do not suit the scene, such as being in other units.
  [[nodiscard]] const std::vector<std::string>& warnings() const;
  /// Whether the two began with as many particles, of the same masses, for which their solvers were then sized.
  /// One with no emitter or drain cannot take over from one that has, since particles may be absent.
  [[nodiscard]] bool can_take_over(const Simulation& earlier) const;
  /// Sets a parameter, and returns the change to post to the Pacer. A choice takes its word's index. Throws InputError
  /// for a bad key or value, or a parameter whose Effect needs a new Simulation.
  [[nodiscard]] Change adjust(std::string_view key, double value);

  // These need the steps at rest: either there is no Pacer, or it has been drained.
  /// Runs steps with no Pacer, and waits for them. Throws Error at a fault.
  void run(std::uint64_t steps);
  /// Measures the state as it is now, and waits for the figures.
  [[nodiscard]] Measurement measure() const;
  /// As adjust(), but at once.
  void set(std::string_view key, double value);
  /// The steps done, as the Pacer counts them.
  [[nodiscard]] std::uint64_t step() const;
  [[nodiscard]] double time() const { return time_at(step()); }
  /// Before any step, they are exactly as given.
  [[nodiscard]] ParticleArrays read_particles() const;
  /// A field's values: each cell's components together, x running fastest, and then y. Throws InputError for an
  /// unknown name.
  [[nodiscard]] std::vector<double> read_field(const std::string& name) const;
  [[nodiscard]] std::string state_hash() const;
  /// As fault(), but looks now.
  [[nodiscard]] std::optional<std::string> check() const;
  /// Writes a checkpoint, a PLY or VTK file or a table, or the field that is drawn as an image or a .npy file, as the
  /// ending of `path` says. Throws Error, and then leaves the file that was there as it was. A state with a fault never
  /// replaces a file, and is never written as a checkpoint.
  void save(const std::filesystem::path& path) const { prepare_save(path)(); }
  /// Copies the state now, and returns the rest of save(), which can run on any thread while the steps go on.
  [[nodiscard]] std::function<void()> prepare_save(const std::filesystem::path& path) const;

  // After each of these, step() is 0, as a new or restarted Pacer expects.
  /// Goes back to the initial particles, or to the checkpoint.
  void reset();
  /// Goes on from where `earlier` is. Throws InputError unless can_take_over().
  void take_over(const Simulation& earlier);
  /// Goes on from where it is.
  void restart_count();

  /// Faults are looked for with each snapshot. Where there are none, as in Pacer::run_flat_out, call this now and then
  /// between batches. It does not wait.
  void look_for_faults() const;

  /// Only Substep's own code sees inside it.
  struct State;
  [[nodiscard]] State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace substep::sim
