#include "scene/box_settings.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {

ParameterSpec BoxSettings::corner(const char* key, const char* adjective) const {
  return {.key = fmt::format("{}.{}", declaration.name, key),
          .help = fmt::format("The {} corner of {}", adjective, declaration.what),
          .unit = "length",
          .effect = declaration.effect,
          .min = -1e9,
          .max = 1e9};
}

Box BoxSettings::checked() const {
  const Box box{low, high};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.size()[axis] > 1e-9) continue;
    throw InputError(fmt::format("{0}.high.{1} must be above {0}.low.{1}, which is {2:g}", declaration.name,
                                 "xyz"[axis], box.low[axis]));
  }
  return box;
}

std::optional<BoxSettings> solver_box(const Parameters& parameters) {
  if (parameters.find("box.low.x") == nullptr) return std::nullopt;
  return parameters.as<BoxSettings>(BoxDeclaration{});
}

}  // namespace substep::sim
