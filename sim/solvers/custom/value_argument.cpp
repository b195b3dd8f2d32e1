#include "solvers/custom/value_argument.hpp"

#include "core/arithmetic.hpp"
#include "core/reals.hpp"
#include "core/spelling.hpp"

#include <fmt/format.h>

#include <map>

namespace substep::sim {

ValueArgument::ValueArgument(const Signature::Argument& argument, const Parameters& parameters, Precision precision)
    : name_(argument.name) {
  std::map<std::string, Role> roles{{"count", Role::count},
                                    {"step", Role::step},
                                    {"time", Role::time},
                                    {"dt", Role::time_step},
                                    {"seed", Role::seed},
                                    {"mouse_left", Role::mouse_left},
                                    {"mouse_right", Role::mouse_right},
                                    {"mouse_middle", Role::mouse_middle},
                                    {"mouse_origin", Role::mouse_origin},
                                    {"mouse_direction", Role::mouse_direction},
                                    {"mouse_point", Role::mouse_point}};
  // A scene's own parameter may have one of the mouse's names.
  for (const ParameterSpec& spec : parameters.all()) {
    if (spec.key.starts_with(user_prefix)) roles[spec.key.substr(user_prefix.size())] = Role::parameter;
  }
  if (!roles.contains(name_)) {
    std::vector<std::string> known;
    known.reserve(roles.size());
    for (const auto& [name, role] : roles) known.push_back(name);
    throw InputError(
        fmt::format("the argument '{}' is not under [parameters] in the scene{}", name_, suggestion(name_, known)));
  }
  role_ = roles[name_];

  const std::optional<ValueType> type = ValueType::named(argument.type);
  if (role_ >= Role::mouse_origin) {
    if (!type || type->lanes() != 4 || type->is_whole()) {
      throw InputError(fmt::format("'{}' must be real3, float3 or double3, not {}", name_, argument.type));
    }
  } else if (!type || type->components != 1 || type->bytes(precision) < sizeof(cl_int)) {
    throw InputError(fmt::format("'{}' must be real, float, double, int, uint or ulong, not {}", name_, argument.type));
  }
  type_ = type->resolved(precision);
}

template <typename Number>
void ValueArgument::set_number(const Kernel& kernel, Number value) const {
  const auto set_as = [&]<typename Declared>(Declared) {
    if constexpr (std::is_integral_v<Number>) {
      kernel.set({{name_, unconverted(static_cast<Declared>(value))}});  // Counters and seeds wrap.
    } else {
      kernel.set({{name_, unconverted(saturated<Declared>(value))}});
    }
  };
  switch (type_.scalar) {
    case ValueType::Scalar::float32: set_as(cl_float{}); break;
    case ValueType::Scalar::float64: set_as(cl_double{}); break;
    case ValueType::Scalar::int32: set_as(cl_int{}); break;
    case ValueType::Scalar::uint32: set_as(cl_uint{}); break;
    default: set_as(cl_ulong{});
  }
}

void ValueArgument::set_vector(const Kernel& kernel, glm::dvec3 value) const {
  const std::vector<std::byte> bytes =
      encode_reals(reals(from_glm(value)).values,
                   type_.scalar == ValueType::Scalar::float64 ? Precision::float64 : Precision::float32);
  kernel.set({{name_, std::span(bytes)}});
}

void ValueArgument::configure(const Kernel& kernel, const Parameters& parameters, std::uint64_t count) const {
  if (role_ == Role::parameter) set_number(kernel, parameters.at(fmt::format("{}{}", user_prefix, name_)).value);
  if (role_ == Role::count) set_number(kernel, count);
}

void ValueArgument::follow(const Kernel& kernel, const Moment& moment) const {
  switch (role_) {
    case Role::step: return set_number(kernel, moment.step);
    case Role::time: return set_number(kernel, moment.time);
    case Role::time_step: return set_number(kernel, moment.time_step);
    case Role::seed: return set_number(kernel, moment.seed);
    case Role::mouse_left: return set_number(kernel, moment.mouse.left);
    case Role::mouse_right: return set_number(kernel, moment.mouse.right);
    case Role::mouse_middle: return set_number(kernel, moment.mouse.middle);
    case Role::mouse_origin: return set_vector(kernel, moment.mouse.origin);
    case Role::mouse_direction: return set_vector(kernel, moment.mouse.direction);
    case Role::mouse_point: return set_vector(kernel, moment.mouse.point);
    case Role::parameter:
    case Role::count: return;
  }
}

}  // namespace substep::sim
