#pragma once

#include "solver/appearance.hpp"

namespace substep::sim {

/// Writes what is to be drawn. In a store with a float array "tone", that is the particles' own colour.
class SnapshotPacker {
 public:
  /// `program` holds common/snapshot.cl.
  SnapshotPacker(const ParticleStore& store, const cl::Program& program);

  /// Throws InputError if the parameters ask for a colouring that `appearance` lacks.
  void prepare(const Appearance& appearance, const Parameters& parameters);
  void enqueue(cl_command_queue queue, cl_mem target);

 private:
  void configure(const Appearance& appearance, const std::optional<Gauge>& chosen, double top_speed);

  const ParticleStore& store_;
  cl::Kernel pack_;
};

}  // namespace substep::sim
