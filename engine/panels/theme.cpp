#include <substep/panels.hpp>

#include "panels/palette.hpp"

namespace substep::panels {

void apply_theme(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.WindowRounding = 10;
  style.FrameRounding = style.GrabRounding = 5;
  style.PopupRounding = 6;
  style.GrabMinSize = 4;
  style.ScrollbarSize = 8;
  style.ScaleAllSizes(scale);
#if IMGUI_VERSION_NUM >= 19200  // The size of text is the caller's, and is now part of the style.
  style.FontSizeBase = ImGui::GetStyle().FontSizeBase;
  style.FontScaleMain = ImGui::GetStyle().FontScaleMain;
  style.FontScaleDpi = ImGui::GetStyle().FontScaleDpi;
#endif

  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  using namespace palette;
  paint(palette::text, {ImGuiCol_Text});
  paint(muted, {ImGuiCol_TextDisabled});
  paint(panel, {ImGuiCol_WindowBg});
  paint(IM_COL32(27, 32, 46, 252), {ImGuiCol_PopupBg});
  paint(line, {ImGuiCol_Border, ImGuiCol_Separator});
  paint(well, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                  ImGuiCol_ScrollbarGrab});
  paint(with_alpha(accent, 70),
        {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  paint(accent, {ImGuiCol_CheckMark});
  paint(with_alpha(accent, 150), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(0, {ImGuiCol_ScrollbarBg});
  ImGui::GetStyle() = style;
}

}  // namespace substep::panels
