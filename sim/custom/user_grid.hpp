#pragma once

#include "grid/neighbour_grid.hpp"
#include "scene/parameters.hpp"

namespace substep::sim {

/// The neighbour grid, for kernels that take NEIGHBOURS. The user's arrays keep their order.
class UserGrid {
 public:
  /// NEIGHBOURS stands for this many arguments, of which this is the first.
  static constexpr cl_uint arguments = 5;
  static constexpr std::string_view first_argument = "substep_grid";

  [[nodiscard]] static std::vector<ParameterSpec> parameters();
  [[nodiscard]] static std::string defines(const Parameters& parameters);

  /// Throws InputError if the box is periodic, and too small for the radius.
  UserGrid(const ParticleStore& store, const Parameters& parameters, const cl::Buffer& faults);

  void prepare(const Parameters& parameters);
  void describe_to(cl::Kernel& kernel, cl_uint index) const;
  /// They sort whichever buffer then holds the positions.
  [[nodiscard]] Passes passes();

 private:
  const ParticleStore& store_;
  cl::Buffer faults_;
  cl::Buffer sorted_;
  cl::Buffer order_;
  cl::Program program_;
  cl::Kernel sort_;
  NeighbourGrid grid_;
};

}  // namespace substep::sim
