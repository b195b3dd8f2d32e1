#pragma once

#include "core/simulation_core.hpp"
#include "scene/draw_settings.hpp"

namespace substep::sim {

/// Reduces arrays and fields to numbers on the device, reproducibly. They reach the host without blocking.
class Metrics {
 public:
  /// `specs` must not be empty. Particles with no mass are left out if the scene `has_absent`. Throws InputError, with
  /// the scene's line, for a quantity that the store lacks.
  Metrics(SimulationCore& core, const Scene& scene, std::span<const MetricSpec> specs, bool has_absent);

  /// Enqueues the reductions, and returns the readback to refresh.
  [[nodiscard]] Readback* enqueue(cl_command_queue queue) const;
  [[nodiscard]] Readback* readback() const { return readback_.get(); }
  /// One for each spec, from a copy that the readback has made. With no particle present, only a sum is a number.
  [[nodiscard]] std::vector<Diagnostic> values_in(const Readback::Copy& copy) const;

 private:
  struct Reducer {
    MetricSpec spec;
    std::string array;
    bool of_particles = false;
    Precision precision = Precision::float32;  ///< Of its rows.
    double shift = 0.0;                        ///< What the device's values lack.
    Kernel values;
    Kernel rows;
    WorkGroups groups;
  };

  [[nodiscard]] Reducer make_reducer(const Scene& scene, const MetricSpec& spec) const;

  const SimulationCore& core_;
  bool has_absent_;
  cl_mem rows_;
  cl_mem results_;
  std::vector<Reducer> reducers_;
  std::unique_ptr<Readback> readback_;
};

}  // namespace substep::sim
