#pragma once

#include <imgui.h>

namespace substep::panels::palette {

inline constexpr ImU32 panel = IM_COL32(15, 18, 27, 232);
inline constexpr ImU32 well = IM_COL32(255, 255, 255, 13);
inline constexpr ImU32 backing = IM_COL32(27, 30, 39, 235);  ///< Looks like a well, and hides what is under it.
inline constexpr ImU32 hovered = IM_COL32(255, 255, 255, 28);
inline constexpr ImU32 line = IM_COL32(255, 255, 255, 22);
inline constexpr ImU32 text = IM_COL32(226, 231, 241, 255);
inline constexpr ImU32 muted = IM_COL32(141, 151, 173, 255);
inline constexpr ImU32 accent = IM_COL32(108, 168, 255, 255);
inline constexpr ImU32 good = IM_COL32(96, 208, 170, 255);
inline constexpr ImU32 warning = IM_COL32(242, 190, 104, 255);
inline constexpr ImU32 bad = IM_COL32(244, 112, 118, 255);
inline constexpr ImU32 drawing = IM_COL32(186, 150, 255, 255);
inline constexpr ImU32 change = text;  ///< Marks where the user changed something, which is nothing to warn of.

constexpr ImU32 with_alpha(ImU32 colour, ImU32 alpha) {
  return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

}  // namespace substep::panels::palette
