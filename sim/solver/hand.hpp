#pragma once

#include "scene/parameters.hpp"
#include "solver/particle_store.hpp"

#include <substep/units.hpp>

#include <glm/vec2.hpp>

namespace substep::sim {

enum class Tool { push, pull, stir };

/// The mouse, held on the particles around a line of sight. Lengths are the scene's.
struct Touch {
  Tool tool = Tool::push;
  glm::dvec3 eye{};
  glm::dvec3 direction{1.0, 0.0, 0.0};  ///< Of length 1.
  double spread = 0.1;                  ///< The tangent of the angle that it reaches to either side.
  Seconds held{};                       ///< Of the wall clock.
};

/// The speed that the hand gives particles and obstacles.
[[nodiscard]] double hand_speed(const Parameters& parameters);

class Hand {
 public:
  /// `program` holds common/hand.cl.
  Hand(const ParticleStore& store, const cl::Program& program);

  /// Between steps.
  void enqueue(const Touch& touch, const Parameters& parameters);

 private:
  void launch_on(const cl::CommandQueue& queue, cl_uint count, const Touch& touch, glm::dvec2 speed_and_carrying);

  const ParticleStore& store_;
  cl::Kernel kernel_;
};

}  // namespace substep::sim
