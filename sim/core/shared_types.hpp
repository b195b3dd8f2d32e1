#pragma once

// OpenCL C's type names, so that a file of structs from kernels/ can be included in the namespace `shared`. reals()
// then turns a struct of reals into a kernel's argument, in either precision.

#include <substep/opencl.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace substep::sim::shared {

using uint = cl_uint;
using real = double;

struct Real4 {
  Real4() = default;
  Real4(glm::dvec3 xyz, double fourth = 0.0) : x(xyz.x), y(xyz.y), z(xyz.z), w(fourth) {}
  Real4(glm::dquat turn) : x(turn.x), y(turn.y), z(turn.z), w(turn.w) {}

  [[nodiscard]] glm::dvec3 xyz() const { return {x, y, z}; }

  double x = 0.0;
  double y = 0.0;
  double z = 0.0;
  double w = 0.0;
};
using real4 = Real4;

}  // namespace substep::sim::shared
