#pragma once

#include <substep/sim/kernel.hpp>

#include <vector>

namespace substep::sim {

/// The kernels of one program, among which an argument's name always means the same thing.
class KernelSet {
 public:
  explicit KernelSet(Program program) : program_(std::move(program)) {}

  /// A new kernel, with the shared arguments that it takes, and then `own`.
  [[nodiscard]] Kernel add(const std::string& name, std::initializer_list<Argument> own = {});
  /// For every kernel that takes them, now or later, unless it has its own. Whatever they point to must last.
  void share(std::initializer_list<Argument> arguments);
  /// For every kernel so far that takes it.
  void set(const Argument& argument) const;

  [[nodiscard]] const Program& program() const { return program_; }

 private:
  struct Entry {
    Kernel kernel;
    std::vector<std::string_view> own;
  };

  Program program_;
  std::vector<Entry> entries_;
  std::vector<Argument> shared_;
};

}  // namespace substep::sim
