#pragma once

#include "compute/program.hpp"
#include "particles/particles.hpp"

#include <substep/device.hpp>

#include <initializer_list>
#include <string_view>

namespace substep::sim {

enum class Precision { single, twice };

/// Arguments of type `real` and `real4`, whose size depends on the precision.
class RealType {
 public:
  explicit RealType(Precision precision) : precision_(precision) {}

  [[nodiscard]] bool is_double() const { return precision_ == Precision::twice; }
  [[nodiscard]] std::size_t bytes() const { return is_double() ? sizeof(double) : sizeof(float); }
  [[nodiscard]] std::vector<std::byte> encode(std::span<const double> values) const;
  [[nodiscard]] std::vector<double> decode(std::span<const std::byte> bytes) const;
  void set_argument(cl::Kernel& kernel, cl_uint index, std::initializer_list<double> values) const;

 private:
  Precision precision_;
};

/// The persistent arrays on the device: the whole state of a simulation. Saving, hashing and snapshots read only these.
class ParticleStore {
 public:
  /// Position and mass, velocity, and look.
  [[nodiscard]] static std::size_t bytes_per_particle(RealType real) {
    return 8 * real.bytes() + sizeof(snapshot::Look);
  }

  /// Throws InputError if a value is beyond the range of the precision.
  ParticleStore(const Compute& compute, Precision precision, const Particles& particles);

  // These block, and need the queue to be otherwise idle.
  void upload(const Particles& particles);
  /// Overwrites the positions, velocities and masses of `particles`.
  void download(Particles& particles) const;
  /// FNV-1a of the arrays' bytes.
  [[nodiscard]] std::uint64_t hash() const;

  void enqueue_snapshot(cl_command_queue queue, cl_mem target);

  /// Builds `files` from kernels/, joined after common/real.cl. Every simulation kernel gets the same flags.
  [[nodiscard]] cl::Program build(std::initializer_list<std::string_view> files, const std::string& defines = "") const;
  [[nodiscard]] cl::Buffer allocate(std::size_t reals) const;
  /// A launch with at least `items` work-items.
  [[nodiscard]] LaunchShape covering(std::size_t items) const;

  [[nodiscard]] const DeviceInfo& device() const { return compute_.device(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  [[nodiscard]] const RealType& real() const { return real_; }
  [[nodiscard]] cl_uint count() const { return count_; }
  [[nodiscard]] double largest_mass() const { return largest_mass_; }
  /// A real4 each: x, y, z and mass.
  [[nodiscard]] const cl::Buffer& position() const { return position_; }
  [[nodiscard]] const cl::Buffer& velocity() const { return velocity_; }

 private:
  [[nodiscard]] std::vector<std::byte> read(const cl::Buffer& buffer) const;

  Compute compute_;
  cl::CommandQueue queue_;
  RealType real_;
  cl_uint count_;
  double largest_mass_ = 0.0;
  glm::dvec3
      origin_{};  ///< Taken off positions that lie far from zero, to leave a float's digits for their differences.
  cl::Buffer position_;
  cl::Buffer velocity_;
  cl::Buffer look_;
  cl::Kernel pack_;
};

}  // namespace substep::sim
