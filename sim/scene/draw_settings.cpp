#include "scene/draw_settings.hpp"

#include <algorithm>

namespace substep::sim {
namespace {

// The components follow in their own order.
enum class DrawnAs { automatic, colour, first_component };

// What an image's white is read as.
double full_scale(ValueType type) {
  if (type.scalar == ValueType::Scalar::uint8) return 255.0;
  return type.scalar == ValueType::Scalar::uint16 ? 65535.0 : 1.0;
}

ParameterSpec field_choice(std::span<const FieldSpec> fields) {
  ParameterSpec spec{.key = "draw.field",
                     .help = "The field that is drawn, and that is saved as an image or a .npy file",
                     .effect = Effect::rebuild};
  for (const FieldSpec& field : fields) spec.words.push_back(field.name);
  spec.words.emplace_back("none");
  return spec;
}

struct DrawSettings : Settings {
  std::span<const FieldSpec> fields;
  double white = 1.0;
  std::size_t field = choice<std::size_t>(field_choice(fields));
  std::size_t drawn_as =
      choice<std::size_t>({.key = "draw.component",
                           .help = "What is drawn of a vector; auto draws three or four components as a colour",
                           .effect = Effect::redraw,
                           .words = {"auto", "colour", "x", "y", "z", "w", "length"}});
  double low = number(end_of_range("draw.low", "The value at the start of look.map, or black", 0.0));
  double high = number(end_of_range("draw.high", "The value at the end of look.map, or full brightness", white));
  bool hides_particles =
      flag({.key = "draw.hide_particles", .help = "Whether only the field is drawn", .effect = Effect::rebuild});

  [[nodiscard]] ParameterSpec end_of_range(const char* key, const char* help, double value) const {
    return {.key = key,
            .help = help,
            .effect = Effect::redraw,
            .value = value,
            .min = -1e30,
            .max = 1e30,
            .slider_min = -white,
            .slider_max = 2.0 * white};
  }
};

constexpr const char* slice_key = "draw.slice";

}  // namespace

std::vector<ParameterSpec> draw_parameters(std::span<const FieldSpec> fields, const FieldSpec& drawn) {
  std::vector<ParameterSpec> specs = parameters_of<DrawSettings>(fields, full_scale(drawn.type));
  std::size_t depth = 1;
  for (const FieldSpec& field : fields) depth = std::max(depth, field.size.z.value_or(1));
  if (depth == 1) return specs;
  const std::size_t middle = drawn.size.z.value_or(depth) / 2;
  specs.push_back({.key = slice_key,
                   .help = "The z of the cells that are drawn",
                   .effect = Effect::redraw,
                   .value = static_cast<double>(middle),
                   .max = static_cast<double>(depth - 1),
                   .whole = true,
                   .slider_max = static_cast<double>(depth - 1)});
  return specs;
}

std::optional<FieldView> field_view(std::span<const FieldSpec> fields, const Parameters& parameters) {
  if (fields.empty()) return std::nullopt;
  const auto draw = parameters.as<DrawSettings>(fields);
  if (draw.field >= fields.size()) return std::nullopt;
  FieldView view{
      .field = fields[draw.field], .low = draw.low, .high = draw.high, .shows_particles = !draw.hides_particles};
  if (const ParameterSpec* slice = parameters.find(slice_key)) {
    view.slice = std::min(static_cast<std::size_t>(slice->value), view.field.size.z.value_or(1) - 1);
  }
  const std::size_t components = view.field.type.components;
  constexpr auto first = static_cast<std::size_t>(DrawnAs::first_component);
  if (draw.drawn_as < first) {
    if (components < 3) view.component = Component::x;
  } else {
    const auto asked = static_cast<Component>(draw.drawn_as - first);
    view.component = asked == Component::length ? asked : std::min(asked, static_cast<Component>(components - 1));
  }
  return view;
}

}  // namespace substep::sim
