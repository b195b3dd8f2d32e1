#pragma once

#include "core/kernel_set.hpp"
#include "parts/tank.hpp"

namespace substep::sim {

/// A tank's obstacles on the device, where the free ones are moved by gravity, contacts and a liquid's impulses.
///
/// The solver sums its impulses into `impulse_parts`, as `parts` Motions for each body, before each call that uses
/// them. kernels/bodies/motion.cl has the order of the calls in a step.
class Bodies {
 public:
  static constexpr std::size_t most = 48;
  /// A work-group sums each part. More would help only a body that spans hundreds of the liquid's tiles.
  static constexpr std::size_t parts = 8;
  /// To build after the tank's shapes and primitives/group.cl.
  static constexpr std::array<std::string_view, 4> files{"bodies/layout.cl", "bodies/pose.cl", "bodies/contacts.cl",
                                                         "bodies/motion.cl"};
  [[nodiscard]] static std::string options();

  /// What a step of the solver is like.
  struct World {
    double dt = 0.0;
    double cell = 0.0;
    double cell_mass = 0.0;
    double friction = 0.0;
  };

  /// Shares its buffers with `kernels`, whose work-groups have `group` items.
  Bodies(SimulationCore& core, Tank& tank, KernelSet& kernels, std::size_t group);

  void configure(const World& world, const StepBoundary& at) const;

  [[nodiscard]] std::size_t count() const { return tank_.solids().size(); }
  /// A bit for each free body.
  [[nodiscard]] cl_ulong free() const { return free_; }

  /// Puts the obstacles that the host drives where they are at the start of the slice's step.
  void enqueue_placing(cl_command_queue queue, const Slice& slice) const { place(queue, slice.step, false); }
  // These need a free body.
  void enqueue_push(cl_command_queue queue, Sampler* sampler) const;
  void enqueue_answer(cl_command_queue queue, Sampler* sampler) const;
  void enqueue_settle(cl_command_queue queue, Sampler* sampler) const;
  void enqueue_move(cl_command_queue queue, Sampler* sampler) const;
  /// For the Tank, with the impulses as forces.
  void enqueue_report(cl_command_queue queue) const;

 private:
  void place(cl_command_queue queue, std::uint64_t step, bool all) const;
  [[nodiscard]] std::vector<MeasuredBody> measured_at(double time) const;

  const SimulationCore& core_;
  const Tank& tank_;
  const KernelSet& kernels_;
  WorkGroups one_group_;
  cl_ulong free_;
  std::vector<glm::dvec3> mass_centres_;  ///< In each body's own axes.
  Kernel load_;
  Kernel place_;
  Kernel find_contacts_;
  Kernel push_;
  Kernel answer_;
  Kernel settle_;
  Kernel move_;
  Kernel report_;
  std::unique_ptr<Readback> reported_;
};

}  // namespace substep::sim
