#include "panels/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace substep::panels {
namespace {

// In ems.
constexpr float usual_label_width = 5.6F;
constexpr float widest_label = 8.6F;  // It leaves a slider half of a panel.
constexpr float label_gap = 0.5F;
constexpr float click_slack = 0.2F;  // A hand moves the mouse this far in a click.

float& label_width() {
  static float width = usual_label_width;
  return width;
}

int& keyboard_frame() {
  static int frame = -1;
  return frame;
}

}  // namespace

float em(float count) {
  return std::round(count * ImGui::GetFontSize());
}

float width_of(std::string_view content) {
  return ImGui::CalcTextSize(content.data(), content.data() + content.size()).x;
}

std::string shortened(std::string_view content, float room) {
  if (width_of(content) <= room) return std::string(content);
  const float left = room - width_of("...");
  const auto inside_a_letter = [&](std::size_t index) {
    return (static_cast<unsigned char>(content[index]) & 0xC0U) == 0x80U;
  };
  std::size_t length = 0;
  for (std::size_t longer = 1; longer < content.size(); ++longer) {
    if (inside_a_letter(longer)) continue;
    if (width_of(content.substr(0, longer)) > left) break;
    length = longer;
  }
  return std::string(content.substr(0, length)) + "...";
}

void draw_text(ImVec2 at, ImU32 colour, std::string_view content) {
  ImGui::GetWindowDrawList()->AddText({std::round(at.x), std::round(at.y)}, ImGui::GetColorU32(colour), content.data(),
                                      content.data() + content.size());
}

bool key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
#else
  return ImGui::IsKeyPressed(key, false);
#endif
}

bool was_dragged() {
  const bool pressed = ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  return pressed && ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > em(click_slack) * em(click_slack);
}

void hold_keyboard() {
  keyboard_frame() = ImGui::GetFrameCount();
}

bool keyboard_held() {
  return keyboard_frame() == ImGui::GetFrameCount();
}

void follow_open_list() {
  hold_keyboard();
  if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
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
  const std::string label = shortened(term.label, width - std::min(width_of(value), width / 2) - em(label_gap));
  const std::string shown = shortened(value, width - width_of(label) - em(label_gap));
  draw_text(at, palette::muted, label);
  draw_text({at.x + width - width_of(shown), at.y}, colour, shown);
  ImGui::Dummy({width, ImGui::GetTextLineHeight() - em(0.1F)});
  tooltip(shown == value ? std::string(term.help) : std::string(value) + "\n\n" + std::string(term.help));
}

void meter(Term term, std::string_view value, double fraction, ImU32 colour) {
  readout(term, value);
  const ImVec2 start{ImGui::GetItemRectMin().x + std::max(em(6.6F), width_of(term.label) + em(0.2F)),
                     ImGui::GetItemRectMin().y + em(0.38F)};
  const ImVec2 end{ImGui::GetItemRectMax().x - std::max(em(4.4F), width_of(value) + em(0.3F)), start.y + em(0.33F)};
  if (end.x <= start.x) return;
  const float filled = (end.x - start.x) * static_cast<float>(std::clamp(fraction, 0.0, 1.0));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, end, palette::well, em(0.15F));
  if (fraction > 0.0) list.AddRectFilled(start, {start.x + std::max(filled, em(0.15F)), end.y}, colour, em(0.15F));
}

LabelColumn::LabelColumn(std::span<const std::string> labels) : before_(label_width()) {
  for (const std::string& label : labels) {
    label_width() = std::clamp(width_of(label) / ImGui::GetFontSize() + label_gap, label_width(), widest_label);
  }
}

LabelColumn::~LabelColumn() {
  label_width() = before_;
}

std::string begin_control(Term term) {
  const float left = ImGui::GetCursorPosX();
  const std::string label = shortened(term.label, em(label_width()) - em(label_gap / 2));
  ImGui::AlignTextToFramePadding();
  text(label, palette::muted);
  tooltip(label == term.label ? std::string(term.help) : std::string(term.label) + "\n\n" + std::string(term.help));
  ImGui::SameLine(left + em(label_width()));
  return std::string("##").append(term.label);
}

std::optional<std::size_t> menu(Term term, std::string_view current, std::span<const Option> options) {
  const std::string id = begin_control(term);
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string shown = shortened(current, width - ImGui::GetFrameHeight() - ImGui::GetStyle().FramePadding.x);
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo(id.c_str(), shown.c_str(), ImGuiComboFlags_HeightLarge)) {
    tooltip(shown == current ? std::string(term.help) : std::string(current) + "\n\n" + std::string(term.help));
    return std::nullopt;
  }
  follow_open_list();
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

std::optional<std::size_t> switcher(Term term, std::span<const Option> options, std::size_t current) {
  ImGui::PushID(begin_control(term).c_str());
  const std::optional<std::size_t> chosen = segments(options, current);
  ImGui::PopID();
  return chosen != current ? chosen : std::nullopt;
}

bool button(Term term, float width, ImU32 lit) {
  if (lit != 0) {
    ImGui::PushStyleColor(ImGuiCol_Button, palette::with_alpha(lit, 72));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, palette::with_alpha(lit, 100));
  }
  // The width is given, and padding would only push a long label off the middle.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, ImGui::GetStyle().FramePadding.y));
  const bool pressed = ImGui::Button(std::string(term.label).c_str(), {width, 0});
  ImGui::PopStyleVar();
  if (lit != 0) ImGui::PopStyleColor(2);
  tooltip(term.help);
  return pressed;
}

}  // namespace substep::panels
