#pragma once

#include "core/appearance.hpp"
#include "core/particle_store.hpp"

namespace substep::sim {

/// Writes what is to be drawn. In a store with a float array "tone", that is the particles' own colour.
class SnapshotPacker {
 public:
  /// `program` holds common/snapshot.cl.
  SnapshotPacker(const KernelDevice& device, const ParticleStore& store, const Program& program);

  /// With no `scale`, particles have their own colours.
  void configure(const Appearance& appearance, const std::optional<ColourScale>& scale, double top_speed) const;
  /// Of the particles' part of a snapshot.
  [[nodiscard]] std::size_t bytes() const { return store_.count() * snapshot::bytes_per_particle; }
  void enqueue(cl_command_queue queue, cl_mem target) const { launch(queue, target, store_.count()); }

 private:
  void launch(cl_command_queue queue, cl_mem target, cl_uint count) const;

  const ParticleStore& store_;
  WorkGroups groups_;
  Kernel pack_;
};

}  // namespace substep::sim
