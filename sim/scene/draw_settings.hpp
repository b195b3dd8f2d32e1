#pragma once

// Which of a scene's fields is drawn, and how.

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// What is taken of a vector. kernels/common/values.cl has the same numbers.
enum class Component { x, y, z, w, length };
inline constexpr std::array<std::string_view, 5> component_names{"x", "y", "z", "w", "length"};

struct FieldView {
  FieldSpec field;
  std::optional<Component> component;  ///< Empty if its first three are drawn as red, green and blue.
  double low = 0.0;
  double high = 1.0;
  std::size_t slice = 0;
  bool shows_particles = true;
};

/// The draw.* parameters of a scene with these fields. Their defaults suit the field `drawn`.
[[nodiscard]] std::vector<ParameterSpec> draw_parameters(std::span<const FieldSpec> fields, const FieldSpec& drawn);
/// Empty if no field is drawn. A component or a slice that the field lacks gives way to its last one, since the sliders
/// serve all the fields.
[[nodiscard]] std::optional<FieldView> field_view(std::span<const FieldSpec> fields, const Parameters& parameters);

}  // namespace substep::sim
