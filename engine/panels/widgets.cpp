#include "panels/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace substep::panels {
namespace {

constexpr float label_width = 5.6F;

float width_of(std::string_view content) {
  return ImGui::CalcTextSize(content.data(), content.data() + content.size()).x;
}

void draw_text(ImVec2 at, ImU32 colour, std::string_view content) {
  ImGui::GetWindowDrawList()->AddText({std::round(at.x), std::round(at.y)}, colour, content.data(),
                                      content.data() + content.size());
}

// Draws the term, and returns an ImGui id for the control that follows on the same line.
std::string begin_control(Term term, float spare) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(term.label, palette::muted);
  tooltip(term.help);
  ImGui::SameLine(left + std::max(em(label_width), width_of(term.label) + em(0.3F)));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - spare);
  return std::string("##").append(term.label);
}

}  // namespace

float em(float count) {
  return std::round(count * ImGui::GetFontSize());
}

void tooltip(std::string_view help) {
  if (help.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(20));
  text(help);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void text(std::string_view content, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(content.data(), content.data() + content.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view content, ImU32 colour) {
  ImGui::PushTextWrapPos(0.0F);
  text(content, colour);
  ImGui::PopTextWrapPos();
}

void headline(std::string_view content, ImU32 colour) {
  const auto& fonts = ImGui::GetIO().Fonts->Fonts;
  ImGui::PushFont(fonts[std::min(1, fonts.Size - 1)]);
  text(content, colour);
  ImGui::PopFont();
}

void heading(std::string_view title) {
  ImGui::Dummy({0, em(0.1F)});
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  text(title);
  const float middle = std::round((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2) + 1;
  ImGui::GetWindowDrawList()->AddRectFilled({ImGui::GetItemRectMax().x + em(0.5F), middle}, {right, middle + 1},
                                            palette::line);
}

void readout(Term term, std::string_view value, ImU32 colour) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  // A long value loses its end, and the tooltip has all of it.
  std::string shown(value);
  const float room = width - width_of(term.label) - em(0.6F);
  for (std::size_t length = value.size(); length > 0 && width_of(shown) > room; --length) {
    shown = std::string(value.substr(0, length - 1)) + "...";
  }
  draw_text(at, palette::muted, term.label);
  draw_text({at.x + width - width_of(shown), at.y}, colour, shown);
  ImGui::Dummy({width, ImGui::GetTextLineHeight() - em(0.1F)});
  tooltip(shown == value ? std::string(term.help) : std::string(value) + "\n\n" + std::string(term.help));
}

void meter(Term term, std::string_view value, double fraction, ImU32 colour) {
  readout(term, value);
  const ImVec2 start{ImGui::GetItemRectMin().x + std::max(em(6.6F), width_of(term.label) + em(0.2F)),
                     ImGui::GetItemRectMin().y + em(0.38F)};
  const ImVec2 end{ImGui::GetItemRectMax().x - em(4.4F), start.y + em(0.33F)};
  const float filled = (end.x - start.x) * static_cast<float>(std::clamp(fraction, 0.0, 1.0));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, end, palette::well, em(0.15F));
  if (fraction > 0.0) list.AddRectFilled(start, {start.x + std::max(filled, em(0.15F)), end.y}, colour, em(0.15F));
}

// ImGui's slider moves a fraction; the mapping and the caption are ours, so that any range and any text will do.
std::optional<double> slider(Term term, double value, SliderRange range, std::string_view shown, float spare) {
  const std::string id = begin_control(term, spare);
  const auto warp = [&](double x) { return range.logarithmic ? std::log(x) : x; };
  const double position =
      (warp(std::clamp(value, range.min, range.max)) - warp(range.min)) / (warp(range.max) - warp(range.min));
  auto fraction = static_cast<float>(position);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, ImU32{0});  // It would cross the caption. The fill shows the value.
  const bool moved = ImGui::SliderFloat(id.c_str(), &fraction, 0.0F, 1.0F, "",
                                        ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleColor();

  const ImVec2 start = ImGui::GetItemRectMin();
  const ImVec2 end = ImGui::GetItemRectMax();
  const float filled = em(0.4F) + fraction * (end.x - start.x - em(0.4F));
  ImGui::GetWindowDrawList()->AddRectFilled(start, {start.x + filled, end.y},
                                            palette::with_alpha(palette::accent, ImGui::IsItemHovered() ? 96 : 68),
                                            ImGui::GetStyle().FrameRounding);
  draw_text({(start.x + end.x - width_of(shown)) / 2, start.y + ImGui::GetStyle().FramePadding.y}, palette::text,
            shown);
  tooltip(term.help);
  if (!moved) return std::nullopt;
  const double warped = std::lerp(warp(range.min), warp(range.max), static_cast<double>(fraction));
  return std::clamp(range.logarithmic ? std::exp(warped) : warped, range.min, range.max);
}

std::optional<std::size_t> menu(Term term, std::string_view current, std::span<const Option> options) {
  const std::string id = begin_control(term, 0.0F);
  if (!ImGui::BeginCombo(id.c_str(), std::string(current).c_str(), ImGuiComboFlags_HeightLarge)) {
    tooltip(term.help);
    return std::nullopt;
  }
  std::optional<std::size_t> chosen;
  for (std::size_t index = 0; index < options.size(); ++index) {
    const Option& option = options[index];
    const ImGuiSelectableFlags flags = option.enabled ? 0 : ImGuiSelectableFlags_Disabled;
    if (ImGui::Selectable(option.label.c_str(), option.label == current, flags)) chosen = index;
    tooltip(option.help);
  }
  ImGui::EndCombo();
  return chosen;
}

std::optional<std::size_t> segments(std::span<const Option> options, std::optional<std::size_t> current) {
  const auto count = static_cast<float>(options.size());
  const float width = (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count;
  std::optional<std::size_t> chosen;
  for (std::size_t index = 0; index < options.size(); ++index) {
    if (index > 0) ImGui::SameLine();
    if (button({options[index].label, options[index].help}, width, index == current ? palette::accent : 0))
      chosen = index;
  }
  return chosen;
}

bool button(Term term, float width, ImU32 lit) {
  if (lit != 0) {
    ImGui::PushStyleColor(ImGuiCol_Button, palette::with_alpha(lit, 72));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, palette::with_alpha(lit, 100));
  }
  const bool pressed = ImGui::Button(std::string(term.label).c_str(), {width, 0});
  if (lit != 0) ImGui::PopStyleColor(2);
  tooltip(term.help);
  return pressed;
}

}  // namespace substep::panels
