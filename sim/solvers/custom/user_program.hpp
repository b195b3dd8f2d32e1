#pragma once

#include "solvers/custom/bound_kernel.hpp"
#include "solvers/custom/user_builds.hpp"

#include <deque>

namespace substep::sim {

/// The kernels that a scene names, with their arrays and fields, as passes. Its calls match a Solver's.
class UserProgram {
 public:
  /// Unless the kernels `own_particles`, another solver moves those, and has been made first. Throws InputError, with
  /// the file and the line.
  UserProgram(SimulationCore& core, const Scene& scene, bool own_particles);

  /// Those of kernel.steps.
  [[nodiscard]] const Passes& steps() const { return steps_; }
  /// Those of kernel.force, which add to acceleration(). `at_end` runs them at the time that their step ends.
  [[nodiscard]] Passes force(bool at_end);
  /// Null if no kernel takes it.
  [[nodiscard]] cl_mem acceleration() const { return arrays_.acceleration(); }

  void configure(const Parameters& parameters);
  void start(cl_command_queue queue) const;
  /// Runs every kernel, which changes the state. It waits. Throws InputError for a kernel that breaks a rule.
  void warm_up(cl_command_queue queue) const;
  void describe(Appearance& appearance) const;

 private:
  enum class List { start, force, force_at_end, steps };
  /// A kernel, and the passes before and after it that belong to it.
  struct Entry {
    BoundKernel kernel;
    List list;
    Passes passes;
  };

  [[nodiscard]] Passes add_kernels(const std::vector<std::string>& names, List list);
  void add_passes(Entry& entry, std::uint64_t stream);
  [[nodiscard]] Pass deposit_pass(const UserArrays::Use& deposits) const;
  [[nodiscard]] Moment moment(std::uint64_t step, std::uint64_t stream, bool at_end) const;
  void check_drawn_array(const std::string& key, const std::string& name, bool is_colour) const;

  SimulationCore& core_;
  const Scene& scene_;
  bool own_particles_;
  std::uint64_t seed_;
  UserBuilds builds_;
  UserArrays arrays_;
  std::deque<Entry> entries_;
  std::unique_ptr<UserGrid> grid_;
  Passes start_;
  Passes steps_;
};

/// The device's memory for each particle that a scene's arrays take, with their second buffers.
[[nodiscard]] std::size_t user_bytes_per_particle(const UserKernel& kernel, Precision precision);

}  // namespace substep::sim
