#include <substep/sim/kernel.hpp>

#include "base/text.hpp"
#include "compute/program.hpp"
#include "core/program_state.hpp"
#include "core/reals.hpp"
#include "core/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {

struct Kernel::State {
  [[nodiscard]] cl_uint index_of(std::string_view argument) const {
    const auto found = std::find(arguments.begin(), arguments.end(), argument);
    if (found != arguments.end()) return static_cast<cl_uint>(found - arguments.begin());
    throw Error(fmt::format("kernel {} has no argument '{}'{}", name, argument, suggestion(argument, arguments)));
  }

  void set(std::string_view argument, std::span<const std::byte> bytes) {
    const cl_int status = clSetKernelArg(kernel(), index_of(argument), bytes.size(), bytes.data());
    if (status != CL_SUCCESS) {
      throw Error(fmt::format("kernel {} cannot take a value of {} bytes as '{}': {}", name, bytes.size(), argument,
                              describe_failure("clSetKernelArg", status)));
    }
    if (!unset.empty()) std::erase(unset, argument);
  }

  void set(std::string_view argument, double value) {
    if (precision == Precision::float64) return set(argument, unconverted(value));
    set(argument, unconverted(static_cast<float>(value)));
  }

  void set(std::string_view argument, const Reals& value) {
    const std::vector<std::byte> bytes = encode_reals(value.values, precision);
    set(argument, std::span(bytes));
  }

  void set(std::string_view argument, cl_mem value) { set(argument, unconverted(value)); }
  void set(std::string_view argument, cl_uint value) { set(argument, unconverted(value)); }
  void set(std::string_view argument, cl_ulong value) { set(argument, unconverted(value)); }

  cl::Kernel kernel;
  std::string name;
  Precision precision = Precision::float32;
  std::vector<std::string> arguments;
  std::vector<std::string> unset;
};

void Kernel::set(std::initializer_list<Argument> arguments) const {
  for (const Argument& argument : arguments) {
    std::visit([&](const auto& value) { state_->set(argument.name, value); }, argument.value);
  }
}

void Kernel::launch(cl_command_queue queue, WorkGroups groups, cl_event* event) const {
  if (!state_->unset.empty()) {
    throw Error(fmt::format("kernel {} was launched with no value for {}", state_->name, join(state_->unset)));
  }
  substep::launch(queue, state_->kernel, {.groups = groups.count, .group_size = groups.size}, event);
}

bool Kernel::takes(std::string_view argument) const {
  return std::ranges::find(state_->arguments, argument) != state_->arguments.end();
}

const std::string& Kernel::name() const {
  return state_->name;
}

cl_kernel Kernel::handle() const {
  return state_->kernel();
}

Kernel Program::kernel(const std::string& name, std::initializer_list<Argument> arguments) const {
  const auto signature = state_->signatures.find(name);
  if (signature == state_->signatures.end()) throw Error(fmt::format("the program has no kernel named '{}'", name));
  std::vector<std::string> names;
  for (const Signature::Argument& argument : signature->second.arguments) names.push_back(argument.name);
  Kernel made(std::make_shared<Kernel::State>(
      Kernel::State{.kernel = with_cl_errors([&] { return cl::Kernel(state_->program, name.c_str()); }),
                    .name = name,
                    .precision = state_->precision,
                    .arguments = names,
                    .unset = names}));
  made.set(arguments);
  return made;
}

}  // namespace substep::sim
