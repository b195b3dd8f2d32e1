#pragma once

#include "scene/parameters.hpp"
#include "solver/particle_store.hpp"

namespace substep::sim {

/// Writes what is to be drawn. A store with a float array "tone" is coloured by it.
class SnapshotPacker {
 public:
  /// `program` holds common/snapshot.cl.
  SnapshotPacker(const ParticleStore& store, const cl::Program& program);

  /// Takes the frame and the colouring from the camera's and the look's parameters.
  void prepare(const Parameters& parameters);
  void enqueue(cl_command_queue queue, cl_mem target);

 private:
  const ParticleStore& store_;
  cl::Kernel pack_;
};

}  // namespace substep::sim
