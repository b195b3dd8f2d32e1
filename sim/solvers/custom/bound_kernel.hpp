#pragma once

#include "solvers/custom/kernel_range.hpp"
#include "solvers/custom/user_arrays.hpp"
#include "solvers/custom/user_grid.hpp"
#include "solvers/custom/value_argument.hpp"

namespace substep::sim {

/// A user's kernel, whose arguments are filled in by their names.
class BoundKernel {
 public:
  /// Makes the kernel to run over the cells of a field, or over the particles if that is null.
  using Make = std::function<Kernel(const FieldSpec* field)>;

  /// Throws InputError for an argument that the scene does not provide, or one of the wrong type.
  BoundKernel(const Make& make, const Signature& signature, const Parameters& parameters, const SimulationCore& core,
              UserArrays& arrays);

  [[nodiscard]] const std::string& name() const { return kernel_.name(); }
  [[nodiscard]] const KernelRange& range() const { return range_; }
  [[nodiscard]] bool takes_neighbours() const { return arguments_.takes_neighbours; }
  [[nodiscard]] bool reads_mouse() const;
  /// Those of its arguments that are of this kind.
  [[nodiscard]] std::vector<UserArrays::Use> uses(UserArrays::Use::Kind kind) const;

  /// For a kernel that makes no use of its work-groups. It changes the range's tiles.
  void offer_shapes() { range_.offer_shapes(kernel_, core_->device); }
  /// `grid` is needed if it takes neighbours.
  void configure(const Parameters& parameters, const UserGrid* grid) const;
  /// Runs of tiles must come in order. The last one makes each next_NAME the array NAME.
  void enqueue(cl_command_queue queue, const Moment& moment, const Slice& slice) const;

  // A field's second buffer does not start as a copy, which would double a stencil's traffic. Around one whole launch,
  // these two find a kernel that counts on one.
  void mark_second_buffers(cl_command_queue queue) const;
  /// Waits, and throws InputError if the marks are still there.
  void check_second_buffers(cl_command_queue queue) const;

 private:
  struct Pointer {
    std::string argument;
    UserArrays::Use use;
  };
  struct Arguments {
    std::vector<Pointer> pointers;
    std::vector<ValueArgument> values;
    bool takes_neighbours = false;
  };

  [[nodiscard]] Arguments bind(const Signature& signature, const Parameters& parameters) const;
  [[nodiscard]] const FieldSpec* field_run_over() const;
  [[nodiscard]] bool starts_as_copy(const UserArrays::Use& use) const;

  const SimulationCore* core_;
  UserArrays* arrays_;
  Arguments arguments_;
  const FieldSpec* field_;
  Kernel kernel_;
  KernelRange range_;
};

}  // namespace substep::sim
