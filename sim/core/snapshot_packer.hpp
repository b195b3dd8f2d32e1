#pragma once

#include "core/appearance.hpp"
#include "core/particle_store.hpp"

#include <atomic>
#include <string>

namespace substep::sim {

/// Writes what is to be drawn. In a store with a float array "tone", that is the particles' own colour.
class SnapshotPacker {
 public:
  /// `program` holds common/snapshot.cl.
  SnapshotPacker(const KernelDevice& device, const ParticleStore& store, const Program& program);

  /// With no `scale`, particles have their own colours. Throws InputError if the store lacks an array that `appearance`
  /// names, or has it in a type that cannot be drawn.
  void configure(const Appearance& appearance, const std::optional<ColourScale>& scale, double top_speed);
  /// Of the particles' part of a snapshot, as last configured. Any thread may ask.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void enqueue(cl_command_queue queue, cl_mem target) const {
    if (bytes() > 0) launch(queue, target, store_.count());
  }

 private:
  /// The name of one of the store's arrays, by the pointer that the kernel takes it as. The other is empty.
  struct NamedArray {
    std::string floats;
    std::string reals;
  };
  enum class Use { colour, size };

  [[nodiscard]] NamedArray array_for(Use use, const std::string& name) const;
  void launch(cl_command_queue queue, cl_mem target, cl_uint count) const;

  const ParticleStore& store_;
  WorkGroups groups_;
  Kernel pack_;
  NamedArray colours_;
  NamedArray sizes_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace substep::sim
