#pragma once

#include "core/signature.hpp"
#include "solvers/custom/user_grid.hpp"

namespace substep::sim {

/// The second buffer of each array that some kernel writes as next_NAME.
using SpareBuffers = std::map<std::string, cl_mem>;

/// A user's kernel, whose arguments are filled in by their names.
class BoundKernel {
 public:
  /// Where a launch stands in the simulation.
  struct Moment {
    std::uint64_t step = 0;
    double time = 0.0;
    double time_step = 0.0;
    std::uint64_t seed = 0;
  };

  /// Throws InputError for an argument that the scene does not provide, or one of the wrong type.
  BoundKernel(Kernel kernel, const Signature& signature, const Parameters& parameters, SimulationCore& core,
              SpareBuffers& spares);

  [[nodiscard]] const std::string& name() const { return kernel_.name(); }
  /// Work-groups in a whole launch.
  [[nodiscard]] std::uint64_t groups() const { return store_->padded_count() / group_size_; }
  [[nodiscard]] std::size_t group_size() const { return group_size_; }

  [[nodiscard]] bool takes_neighbours() const { return takes_neighbours_; }

  /// `grid` is needed if it takes neighbours.
  void configure(const Parameters& parameters, const UserGrid* grid) const;
  /// Runs of groups must come in order. The last one makes each next_NAME the array NAME.
  void enqueue(cl_command_queue queue, const Moment& moment, const Slice& slice);

 private:
  enum class Role { array, next_array, parameter, count, step, time, time_step, seed };
  struct Binding {
    std::string argument;
    Role role = Role::array;
    std::string key;  ///< The array's name or the parameter's key.
    ValueType type;
  };

  [[nodiscard]] Binding bind_array(const Signature::Argument& argument) const;
  [[nodiscard]] Binding bind_value(const Signature::Argument& argument, const Parameters& parameters) const;
  template <typename Number>
  void set_value(const Binding& binding, Number value) const;

  Kernel kernel_;
  Precision precision_;
  ParticleStore* store_;
  SpareBuffers* spares_;
  std::size_t group_size_;
  std::vector<Binding> bindings_;
  bool takes_neighbours_ = false;
};

}  // namespace substep::sim
