#pragma once

#include "core/arithmetic.hpp"
#include "core/kernel_device.hpp"
#include "core/saved_state.hpp"

#include <vector>

namespace substep::sim {

/// What results repeat on, bit for bit.
[[nodiscard]] std::string identity_of(const DeviceInfo& device);

/// The hand-off's slots, on both sides.
inline constexpr std::size_t snapshot_copies = 8;
/// A quarter of a device's memory is left for padding, fixed scratch and other programs.
[[nodiscard]] inline std::size_t usable_bytes(const DeviceInfo& device) {
  return device.memory_bytes / 4 * 3;
}

/// Throws InputError if a value is beyond the range of the precision.
[[nodiscard]] Placement place(const Particles& particles, Precision precision);

/// The persistent arrays on the device: the whole state of a simulation. Saving, hashing and snapshots read only these.
///
/// A solver may keep the particles in any order, once it has called track_ids().
class ParticleStore {
 public:
  /// Every array has room for a multiple of this many particles, so that a user's kernel can run in whole work-groups.
  static constexpr std::size_t granule = 256;

  /// Position and mass, velocity, and look.
  [[nodiscard]] static std::size_t bytes_per_particle(Precision precision) {
    return 8 * bytes_per_real(precision) + sizeof(snapshot::Look);
  }

  /// The room in each array. A scene with no particles has some too, since OpenCL has no empty buffer.
  [[nodiscard]] static std::size_t padded(std::size_t count) {
    return std::max<std::size_t>(divide_up(count, granule), 1) * granule;
  }

  /// What becomes of an array's values.
  enum class Keeping {
    state,     ///< They are saved and hashed.
    unhashed,  ///< They are saved, but no step depends on them.
    constant,  ///< They come from the scene and never change, so they are neither.
  };
  struct Array {
    ArraySpec spec;
    cl_mem buffer = nullptr;
    std::size_t bytes = 0;
    Keeping keeping = Keeping::state;
    bool by_id = false;  ///< It stays in the order of the ids, however the solver sorts the positions.
    std::shared_ptr<const std::string> initial;  ///< Its first bytes at the start. The rest are zeros.
  };

  ParticleStore(KernelDevice& device, const Placement& placement);

  /// Adds an array that starts as zeros.
  cl_mem add(const ArraySpec& spec) { return add_array({.spec = spec}); }
  /// Allocates its buffer. With no `bytes`, it has a value for each particle. With them, its name must have a space in
  /// it.
  cl_mem add_array(Array array);
  /// Adds the array "id", which says which particle is in each place.
  cl_mem track_ids() { return add({.name = "id", .type = {ValueType::Scalar::uint32}}); }
  /// Adds a buffer of values that the steps work out from the state. It is not saved, and becomes zeros whenever the
  /// state is loaded.
  [[nodiscard]] cl_mem add_derived(std::size_t reals_per_particle);
  [[nodiscard]] cl_mem add_derived_bytes(std::size_t bytes);
  /// Adds state that belongs to no particle, such as a grid's. It starts as zeros. Its name must have a space in it.
  [[nodiscard]] cl_mem add_shared(const std::string& name, std::size_t bytes);
  /// Makes `other`, which has the same size, hold an array from now on, and hands back the buffer that did.
  void exchange(std::string_view name, cl_mem& other);

  // These block, and need the arrays to be otherwise unused.
  void upload(const Particles& particles);
  /// Arrays that `state` lacks, or has in another size, become what they are at the start.
  void restore(const SavedState& state);
  [[nodiscard]] SavedState save() const;
  [[nodiscard]] std::uint64_t hash() const;

  /// Enqueues on the main queue copies of those of `other`'s arrays that this store has too.
  void enqueue_copy_of(const ParticleStore& other);

  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] cl_uint count() const { return static_cast<cl_uint>(placement_.count); }
  [[nodiscard]] std::size_t padded_count() const { return padded(placement_.count); }
  /// A real4 each: x, y, z and mass.
  [[nodiscard]] cl_mem position() const { return arrays_[0].buffer; }
  [[nodiscard]] cl_mem velocity() const { return arrays_[1].buffer; }
  /// By id.
  [[nodiscard]] cl_mem look() const { return arrays_[2].buffer; }

  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }
  /// Null if there is no such array.
  [[nodiscard]] const Array* find(std::string_view name) const;
  /// The array's buffer, or else a null one, which a kernel sees as a null pointer.
  [[nodiscard]] cl_mem buffer_or_null(std::string_view name) const;

 private:
  [[nodiscard]] std::string read(const Array& array) const;
  void write(const Array& array, std::size_t offset, std::string_view bytes) const;
  void read(const Array& array, std::size_t offset, std::span<std::byte> bytes) const;
  void load_initial(const Array& array) const;
  void finish_loading() const;

  KernelDevice& device_;
  Placement placement_;
  std::vector<Array> arrays_;
  std::vector<cl_mem> derived_;
};

}  // namespace substep::sim
