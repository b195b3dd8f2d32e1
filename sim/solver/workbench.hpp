#pragma once

#include "particles/arrays.hpp"
#include "solver/program_cache.hpp"

#include <glm/vec3.hpp>

#include <initializer_list>

namespace substep::sim {

template <typename Integer>
[[nodiscard]] constexpr Integer divide_up(Integer count, Integer size) {
  return (count + size - 1) / size;
}

[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// The widest work-group that the device allows, up to `wanted`, that is a power of two.
[[nodiscard]] std::uint32_t group_up_to(std::size_t wanted, const DeviceInfo& device);

/// Arguments of type `real` and `real4`, whose size depends on the precision.
class RealType {
 public:
  explicit RealType(Precision precision) : precision_(precision) {}

  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] bool is_double() const { return precision_ == Precision::twice; }
  [[nodiscard]] std::size_t bytes() const { return is_double() ? sizeof(double) : sizeof(float); }
  [[nodiscard]] std::vector<std::byte> encode(std::span<const double> values) const;
  [[nodiscard]] std::vector<double> decode(std::span<const std::byte> bytes) const;
  /// A real, a vector of them, or a struct of them.
  void set_argument(cl::Kernel& kernel, cl_uint index, std::span<const double> values) const;
  void set_argument(cl::Kernel& kernel, cl_uint index, std::initializer_list<double> values) const {
    set_argument(kernel, index, std::span(values.begin(), values.size()));
  }

 private:
  Precision precision_;
};

using KernelFiles = std::vector<std::string_view>;

/// A device at one precision: builds the simulation's programs, and allocates its buffers.
class Workbench {
 public:
  Workbench(const Compute& compute, Precision precision);

  /// Builds `files` from kernels/, joined after common/real.cl. Every simulation kernel gets the same flags.
  [[nodiscard]] cl::Program build(const KernelFiles& files, const std::string& defines = "") const;
  /// The same, with `source` after them.
  [[nodiscard]] BuiltProgram build(const KernelFiles& files, std::string_view source, const std::string& defines,
                                   const Annotator& annotate) const;

  [[nodiscard]] cl::Buffer allocate(std::size_t reals) const { return allocate_bytes(reals * real_.bytes()); }
  [[nodiscard]] cl::Buffer allocate_bytes(std::size_t bytes) const;
  /// A launch with at least `items` work-items.
  [[nodiscard]] LaunchShape covering(std::size_t items) const;

  /// For benchmarks: solvers made from now on find neighbours in the 27 cells around, each as wide as the reach.
  void use_textbook_search() { textbook_search_ = true; }
  [[nodiscard]] bool textbook_search() const { return textbook_search_; }

  [[nodiscard]] const DeviceInfo& device() const { return compute_.device(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  /// For uploads and first launches, which would hold up a simulation that is still running on the main queue.
  [[nodiscard]] const cl::CommandQueue& side_queue() const { return side_queue_; }
  [[nodiscard]] const RealType& real() const { return real_; }

 private:
  Compute compute_;
  cl::CommandQueue queue_;
  cl::CommandQueue side_queue_;
  RealType real_;
  bool textbook_search_ = false;
};

}  // namespace substep::sim
