#include "solvers/custom/bound_kernel.hpp"

#include "base/text.hpp"
#include "core/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace substep::sim {
namespace {

constexpr std::string_view next_prefix = "next_";

std::size_t group_size_for(const Kernel& kernel, const Signature& signature, const KernelDevice& device) {
  const std::size_t most = retained<cl::Kernel>(kernel.handle())
                               .getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(retained<cl::Device>(device.info().id));
  if (signature.group_size == 0) return std::bit_floor(std::min(most, device.covering(1).size));
  if (ParticleStore::granule % signature.group_size == 0) return signature.group_size;
  throw InputError(fmt::format("its required work-group size must be a power of two up to {}", ParticleStore::granule));
}

template <typename Integer>
Integer saturated(double value) {
  constexpr auto least = static_cast<double>(std::numeric_limits<Integer>::min());
  constexpr double most = std::min(static_cast<double>(std::numeric_limits<Integer>::max()), 0x1p63);
  return static_cast<Integer>(std::clamp(std::round(value), least, most));
}

template <typename Integer>
Integer saturated(std::uint64_t value) {
  return static_cast<Integer>(value);  // Counters and seeds wrap.
}

}  // namespace

BoundKernel::BoundKernel(Kernel kernel, const Signature& signature, const Parameters& parameters, SimulationCore& core,
                         SpareBuffers& spares)
    : kernel_(std::move(kernel)),
      precision_(core.device.precision()),
      store_(&core.store),
      spares_(&spares),
      group_size_(group_size_for(kernel_, signature, core.device)) {
  using Kind = Signature::Argument::Kind;
  for (const Signature::Argument& argument : signature.arguments) {
    takes_neighbours_ = takes_neighbours_ || argument.name == fmt::format("{}grid", UserGrid::argument_prefix);
    if (takes_neighbours_ && argument.name.starts_with(UserGrid::argument_prefix)) continue;
    if (argument.kind == Kind::local_array) {
      throw InputError(fmt::format("declare the local array '{}' inside the kernel, with a fixed size", argument.name));
    }
    Binding binding = argument.kind == Kind::array ? bind_array(argument) : bind_value(argument, parameters);
    binding.argument = argument.name;
    if (binding.role == Role::next_array && !spares.contains(binding.key)) {
      spares[binding.key] = core.device.allocate_bytes(store_->find(binding.key)->bytes);
    }
    bindings_.push_back(std::move(binding));
  }
}

BoundKernel::Binding BoundKernel::bind_array(const Signature::Argument& argument) const {
  const bool next = argument.name.starts_with(next_prefix);
  const std::string name = argument.name.substr(next ? next_prefix.size() : 0);
  const ParticleStore::Array* array = name != "look" ? store_->find(name) : nullptr;
  if (array == nullptr) {
    std::vector<std::string> known;
    for (const ParticleStore::Array& other : store_->arrays()) known.push_back(other.spec.name);
    std::erase(known, "look");
    throw InputError(fmt::format("the array '{}' is not under [arrays] in the scene{}", name, suggestion(name, known)));
  }
  const std::optional<ValueType> declared = ValueType::named(argument.type);
  if (!declared || declared->resolved(precision_) != array->spec.type.resolved(precision_)) {
    throw InputError(
        fmt::format("'{}' must be global {}*, not {}*", argument.name, array->spec.type.name(), argument.type));
  }
  return {.role = next ? Role::next_array : Role::array, .key = name, .type = array->spec.type};
}

BoundKernel::Binding BoundKernel::bind_value(const Signature::Argument& argument, const Parameters& parameters) const {
  std::map<std::string, Role> roles{{"count", Role::count},
                                    {"step", Role::step},
                                    {"time", Role::time},
                                    {"dt", Role::time_step},
                                    {"seed", Role::seed}};
  for (const ParameterSpec& spec : parameters.all()) {
    if (spec.key.starts_with(user_prefix)) roles[spec.key.substr(user_prefix.size())] = Role::parameter;
  }
  if (!roles.contains(argument.name)) {
    std::vector<std::string> known;
    known.reserve(roles.size());
    for (const auto& [name, role] : roles) known.push_back(name);
    throw InputError(fmt::format("the argument '{}' is not under [parameters] in the scene{}", argument.name,
                                 suggestion(argument.name, known)));
  }
  const std::optional<ValueType> type = ValueType::named(argument.type);
  if (!type || type->components != 1 || type->scalar == ValueType::Scalar::uint16) {
    throw InputError(
        fmt::format("'{}' must be real, float, double, int, uint or ulong, not {}", argument.name, argument.type));
  }
  return {.role = roles[argument.name],
          .key = fmt::format("{}{}", user_prefix, argument.name),
          .type = type->resolved(precision_)};
}

template <typename Number>
void BoundKernel::set_value(const Binding& binding, Number value) const {
  const auto set = [&](auto converted) { kernel_.set({{binding.argument, unconverted(converted)}}); };
  switch (binding.type.scalar) {
    case ValueType::Scalar::float32: set(static_cast<cl_float>(value)); break;
    case ValueType::Scalar::float64: set(static_cast<cl_double>(value)); break;
    case ValueType::Scalar::int32: set(saturated<cl_int>(value)); break;
    case ValueType::Scalar::uint32: set(saturated<cl_uint>(value)); break;
    default: set(saturated<cl_ulong>(value));
  }
}

void BoundKernel::configure(const Parameters& parameters, const UserGrid* grid) const {
  if (takes_neighbours_ && grid != nullptr) grid->bind(kernel_);
  for (const Binding& binding : bindings_) {
    if (binding.role == Role::parameter) set_value(binding, parameters.at(binding.key).value);
    if (binding.role == Role::count) set_value(binding, std::uint64_t{store_->count()});
  }
}

void BoundKernel::enqueue(cl_command_queue queue, const Moment& moment, const Slice& slice) {
  for (const Binding& binding : bindings_) {
    switch (binding.role) {
      case Role::array: kernel_.set({{binding.argument, store_->find(binding.key)->buffer}}); break;
      case Role::next_array: {
        // What the kernel leaves unwritten carries over, so the spare buffer is never part of the state.
        const ParticleStore::Array& array = *store_->find(binding.key);
        cl_mem spare = spares_->at(binding.key);
        if (slice.first_tile == 0) enqueue_copy(queue, array.buffer, spare, array.bytes);
        kernel_.set({{binding.argument, spare}});
        break;
      }
      case Role::step: set_value(binding, moment.step); break;
      case Role::time: set_value(binding, moment.time); break;
      case Role::time_step: set_value(binding, moment.time_step); break;
      case Role::seed: set_value(binding, moment.seed); break;
      default: break;
    }
  }
  const std::size_t first = slice.first_tile * group_size_;
  const std::size_t items = slice.tiles * group_size_;
  check(clEnqueueNDRangeKernel(queue, kernel_.handle(), 1, &first, &items, &group_size_, 0, nullptr,
                               sample(slice.sampler, name(), share_of(slice.tiles, groups()))),
        "clEnqueueNDRangeKernel");
  if (slice.first_tile + slice.tiles < groups()) return;
  for (const Binding& binding : bindings_) {
    if (binding.role == Role::next_array) store_->exchange(binding.key, spares_->at(binding.key));
  }
}

}  // namespace substep::sim
