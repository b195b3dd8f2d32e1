#pragma once

// The pieces that panels are made of. Sizes are in ems, so they follow the font at any density. Every piece that shows
// a term takes the sentence that explains it.

#include "panels/palette.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace substep::panels {

[[nodiscard]] float em(float count);

/// Explains the last item while the mouse is on it.
void tooltip(std::string_view help);
void text(std::string_view content, ImU32 colour = palette::text);
void paragraph(std::string_view content, ImU32 colour = palette::muted);
/// Text in the atlas's second font, which is the large one if there is one.
void headline(std::string_view content, ImU32 colour = palette::text);
void heading(std::string_view title);

struct Term {
  std::string_view label;
  std::string_view help;
};

/// A term at the left and its value at the right.
void readout(Term term, std::string_view value, ImU32 colour = palette::text);
/// The same, with a bar between them that is `fraction` full.
void meter(Term term, std::string_view value, double fraction, ImU32 colour);

struct SliderRange {
  double min = 0.0;
  double max = 1.0;
  bool logarithmic = false;
};

// Controls: a term at the left, then the control. Each returns the new value, if the user has changed it.

/// `spare` is the width to leave at the right for a toggle.
[[nodiscard]] std::optional<double> slider(Term term, double value, SliderRange range, std::string_view shown,
                                           float spare = 0.0F);

struct Option {
  std::string label;
  std::string help;
  bool enabled = true;
};
[[nodiscard]] std::optional<std::size_t> menu(Term term, std::string_view current, std::span<const Option> options);
/// A row of buttons across the panel, with the `current` one lit.
[[nodiscard]] std::optional<std::size_t> segments(std::span<const Option> options, std::optional<std::size_t> current);

/// Returns whether it was pressed. A `lit` colour shows it as on.
bool button(Term term, float width, ImU32 lit = 0);

}  // namespace substep::panels
