#include "grid/box.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {

void add_box(std::vector<ParameterSpec>& specs, const std::string& name, const std::string& what, const Box& box) {
  ParameterSpec spec{.unit = "length", .min = -1e9, .max = 1e9};
  spec.key = name + ".low";
  spec.help = fmt::format("The lowest corner of {}", what);
  add_vector(specs, spec, box.low);
  spec.key = name + ".high";
  spec.help = fmt::format("The highest corner of {}", what);
  add_vector(specs, spec, box.high);
}

Box box_of(const Parameters& parameters, const std::string& name) {
  const Box box{parameters.vector(name + ".low"), parameters.vector(name + ".high")};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.size()[axis] > 1e-9) continue;
    throw InputError(
        fmt::format("{0}.high.{1} must be above {0}.low.{1}, which is {2:g}", name, "xyz"[axis], box.low[axis]));
  }
  return box;
}

}  // namespace substep::sim
