#pragma once

// The text field that stands in a control's place while a number is typed into it. One is open at a time.

#include "panels/typed_number.hpp"

#include <imgui.h>

namespace substep::panels {

/// Follows the control `id`. Opens its field, holding `text`, if it was `clicked` or a digit is typed over it.
void offer_field(ImGuiID id, bool clicked, const std::string& text);
/// Whether to call number_field in place of the control.
[[nodiscard]] bool field_is_open(ImGuiID id);
/// Returns the number once Enter, or a click elsewhere, has ended an edit that is accepted. Escape drops the edit.
[[nodiscard]] std::optional<double> number_field(const Accepted& accepted, float width);

}  // namespace substep::panels
