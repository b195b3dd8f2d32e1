#pragma once

#include "scene/parameters.hpp"

#include <substep/device.hpp>
#include <substep/workload.hpp>

#include <memory>

namespace substep::sim {

class ParticleStore;
class RealType;

/// A figure that says how well a simulation is going.
struct Diagnostic {
  std::string key;  ///< In JSON summaries.
  std::string label;
  std::string help;
  double value = 0.0;
  bool relative = false;  ///< A share of something, best shown as a percentage.
};

/// Steps the particles in a store.
class Solver : public Workload {
 public:
  explicit Solver(ParticleStore& store) : store_(store) {}

  /// Takes the live parameters, and enqueues whatever derives from them and from the state. Called between steps:
  /// before the first, and whenever either has been changed from outside.
  void prepare(const Parameters& parameters, std::uint64_t step);

  /// The newest figures that have reached the host; none at first. May be called while steps run on another thread.
  [[nodiscard]] virtual std::vector<Diagnostic> diagnostics() = 0;

  [[nodiscard]] double time_step() const final { return time_step_; }
  [[nodiscard]] std::size_t snapshot_bytes() const final;
  void enqueue_snapshot(cl_command_queue queue, cl_mem target) final;

 protected:
  virtual void on_prepare(const Parameters& parameters, std::uint64_t step) = 0;
  [[nodiscard]] ParticleStore& store() const { return store_; }

 private:
  ParticleStore& store_;
  double time_step_ = 1.0;
};

/// What a solver's folder gives the registry.
struct SolverKind {
  std::string name;
  std::vector<ParameterSpec> parameters;
  /// Scratch memory for each particle, in reals, beyond a part that does not grow with their count.
  std::size_t scratch_reals = 0;
  /// A count that plays well on a device. It follows from the device's description, never from a timing.
  std::size_t (*default_count)(const DeviceInfo& device, const RealType& real) = nullptr;
  std::unique_ptr<Solver> (*make)(ParticleStore& store) = nullptr;
};

}  // namespace substep::sim
