#pragma once

// Kernels whose arguments are set by name, and the passes that launch them.

#include <substep/sim/values.hpp>
#include <substep/workload.hpp>

#include <array>
#include <bit>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace substep::sim {

/// A vector or a struct of `real`. The kernel gets them in the scene's precision.
struct Reals {
  std::vector<double> values;
};

/// From a struct that holds only doubles.
template <typename Struct>
[[nodiscard]] Reals reals(const Struct& fields) {
  const auto values = std::bit_cast<std::array<double, sizeof(Struct) / sizeof(double)>>(fields);
  return {{values.begin(), values.end()}};
}

/// For a `real3` or a `real4`.
[[nodiscard]] inline Reals reals(Vector3 vector) {
  return {{vector.x, vector.y, vector.z, 0.0}};
}

/// Any other value, which the kernel gets byte for byte. It must outlive the call that sets it.
template <typename Value>
[[nodiscard]] std::span<const std::byte> unconverted(const Value& value) {
  return std::as_bytes(std::span(&value, 1));
}

struct Argument {
  std::string_view name;  ///< As the kernel's source spells it.
  /// A double is for a `real`. A null buffer is a null pointer.
  std::variant<cl_mem, cl_uint, cl_ulong, double, Reals, std::span<const std::byte>> value;
};

struct WorkGroups {
  std::size_t count = 1;
  std::size_t size = 1;
};

/// A kernel with its arguments. Copies share both.
class Kernel {
 public:
  /// Throws Error for a name that the kernel lacks, or a value of another size than the argument's.
  void set(std::initializer_list<Argument> arguments) const;
  /// Throws Error, with their names, if some arguments have never been set.
  void launch(cl_command_queue queue, WorkGroups groups, cl_event* event = nullptr) const;

  [[nodiscard]] bool takes(std::string_view argument) const;
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] cl_kernel handle() const;

 private:
  friend class Program;
  struct State;
  explicit Kernel(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

/// Built OpenCL C.
class Program {
 public:
  struct State;
  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  /// A new one each time, with only these of its arguments set. Throws Error if there is none of that name.
  [[nodiscard]] Kernel kernel(const std::string& name, std::initializer_list<Argument> arguments = {}) const;
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

struct GroupChoice;

/// One stage of a step. A slice's `step` counts from the very start of the simulation, across checkpoints.
struct Pass {
  Phase phase;
  std::function<void(cl_command_queue, const Slice&)> enqueue;
  /// Optional. Launches the pass's kernels to no effect, since some drivers compile a kernel at its first launch.
  std::function<void(cl_command_queue)> warm_up;
  /// Optional, for a pass that is the whole of a step. Enqueues many steps at once.
  std::function<void(cl_command_queue, StepRange)> enqueue_steps;
  /// Set by Substep, for a pass whose work-groups it may reshape.
  std::shared_ptr<GroupChoice> group_choice = nullptr;
};
using Passes = std::vector<Pass>;

/// What a pass writes. A step can be dropped and redone for as long as it has written only scratch memory.
enum class Writes { scratch, state };

/// How much a work-item does, which sets how finely a pass can be sliced. Visiting neighbours is heavy.
enum class Effort { light, heavy };

/// `pass`, with `prepare` called before each of its launches, to set the arguments that change from step to step.
[[nodiscard]] Pass before_each_launch(std::function<void(cl_command_queue, const Slice&)> prepare, Pass pass);

}  // namespace substep::sim
