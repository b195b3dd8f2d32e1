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
[[nodiscard]] float width_of(std::string_view content);
/// With its end replaced by dots, if it is wider than `room`.
[[nodiscard]] std::string shortened(std::string_view content, float room);
/// At a place on the screen, without making an item.
void draw_text(ImVec2 at, ImU32 colour, std::string_view content);

[[nodiscard]] bool key_pressed(ImGuiKey key);
/// Whether the left button, which is down or has just come up, has moved too far for a click.
[[nodiscard]] bool was_dragged();
/// Says that this frame's keys are meant for an open list or a text field, and so are no shortcuts.
void hold_keyboard();
[[nodiscard]] bool keyboard_held();
/// Inside an open popup: it holds the keyboard, and Escape closes it.
void follow_open_list();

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

// Controls: a term at the left, then the control. Each returns the new value, if the user has changed it.

/// While it lives, controls line up to the right of the longest of `labels`. One that is too long for that is
/// shortened.
class LabelColumn {
 public:
  explicit LabelColumn(std::span<const std::string> labels);
  LabelColumn(const LabelColumn&) = delete;
  LabelColumn& operator=(const LabelColumn&) = delete;
  ~LabelColumn();

 private:
  float before_;
};

/// Draws the term, and returns an ImGui id for the control that follows on the same line.
std::string begin_control(Term term);

struct Option {
  std::string label;
  std::string help;
  bool enabled = true;
};
[[nodiscard]] std::optional<std::size_t> menu(Term term, std::string_view current, std::span<const Option> options);
/// A row of buttons across the panel, with the `current` one lit.
[[nodiscard]] std::optional<std::size_t> segments(std::span<const Option> options, std::optional<std::size_t> current);

/// The same after a term.
[[nodiscard]] std::optional<std::size_t> switcher(Term term, std::span<const Option> options, std::size_t current);

/// Returns whether it was pressed. A `lit` colour shows it as on.
bool button(Term term, float width, ImU32 lit = 0);

}  // namespace substep::panels
