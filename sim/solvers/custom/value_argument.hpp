#pragma once

#include "core/mouse_state.hpp"
#include "core/signature.hpp"

#include <substep/sim/kernel.hpp>
#include <substep/sim/parameters.hpp>

namespace substep::sim {

/// Where a launch stands in the simulation.
struct Moment {
  std::uint64_t step = 0;
  double time = 0.0;
  double time_step = 0.0;
  std::uint64_t seed = 0;
  MouseState mouse;  ///< Its places are as the kernels see them.
};

/// An argument of a user's kernel that is no pointer.
class ValueArgument {
 public:
  /// Throws InputError if its name means nothing, or if its type does not suit.
  ValueArgument(const Signature::Argument& argument, const Parameters& parameters, Precision precision);

  [[nodiscard]] bool is_count() const { return role_ == Role::count; }
  [[nodiscard]] bool is_of_mouse() const { return role_ >= Role::mouse_left; }

  // Each sets the argument if it is of its kind.
  void configure(const Kernel& kernel, const Parameters& parameters, std::uint64_t count) const;
  void follow(const Kernel& kernel, const Moment& moment) const;

 private:
  enum class Role {
    parameter,
    count,
    step,
    time,
    time_step,
    seed,
    mouse_left,
    mouse_right,
    mouse_middle,
    mouse_origin,
    mouse_direction,
    mouse_point,
  };

  template <typename Number>
  void set_number(const Kernel& kernel, Number value) const;
  void set_vector(const Kernel& kernel, glm::dvec3 value) const;

  std::string name_;
  Role role_ = Role::parameter;
  ValueType type_;
};

}  // namespace substep::sim
