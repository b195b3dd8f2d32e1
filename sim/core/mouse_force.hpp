#pragma once

#include "core/particle_store.hpp"

#include <substep/units.hpp>

namespace substep::sim {

enum class Tool { push, pull, stir };

/// The mouse, held on the particles around a line of sight. Lengths are the scene's.
struct MouseForce {
  Tool tool = Tool::push;
  glm::dvec3 eye{};
  glm::dvec3 direction{1.0, 0.0, 0.0};  ///< Of length 1.
  double spread = 0.1;                  ///< The tangent of the angle that it reaches to either side.
  Seconds held{};                       ///< Of the wall clock.
};

/// What the mouse force changes.
enum class MouseMoves { velocity, position };

class MouseForceKernel {
 public:
  /// `program` holds common/mouse_force.cl.
  MouseForceKernel(const KernelDevice& device, const ParticleStore& store, const Program& program);

  /// Between steps. `speed` is the most that it gives a particle.
  void enqueue(cl_command_queue queue, const MouseForce& force, double speed, MouseMoves moves) const {
    launch(queue, store_.count(), force, speed, moves);
  }

 private:
  void launch(cl_command_queue queue, cl_uint count, const MouseForce& force, double speed, MouseMoves moves) const;

  const ParticleStore& store_;
  WorkGroups groups_;
  Kernel kernel_;
};

}  // namespace substep::sim
