#pragma once

#include "core/arithmetic.hpp"
#include "core/box.hpp"

#include <substep/sim/parameters.hpp>

namespace substep::sim {

/// Says which box a BoxSettings is.
struct BoxDeclaration {
  std::string name = "box";  ///< Its keys are NAME.low and NAME.high.
  std::string what;          ///< To follow "the lowest corner of".
  Effect effect = Effect::rebuild;
  Box value;
};

struct BoxSettings : Settings {
  BoxDeclaration declaration;
  glm::dvec3 low = to_glm(vector(corner("low", "lowest"), from_glm(declaration.value.low)));
  glm::dvec3 high = to_glm(vector(corner("high", "highest"), from_glm(declaration.value.high)));

  /// Throws InputError unless every side is longer than zero.
  [[nodiscard]] Box checked() const;

 private:
  [[nodiscard]] ParameterSpec corner(const char* key, const char* adjective) const;
};

/// The box of the scene's solver, if it has one.
[[nodiscard]] std::optional<BoxSettings> solver_box(const Parameters& parameters);

}  // namespace substep::sim
