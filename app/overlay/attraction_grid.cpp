#include "overlay/parts.hpp"
#include "panels/number_field.hpp"
#include "panels/widgets.hpp"
#include "solvers/swarm/swarm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

using namespace panels;

// Dragging right or up raises it, a click opens it for typing, and a right click clears it.
std::optional<double> attraction_cell(const sim::ParameterSpec& spec, float width) {
  const ImGuiID id = ImGui::GetID(spec.key.c_str());
  if (field_is_open(id)) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(em(0.2F), em(0.1F)));
    const std::optional<double> typed = number_field({.min = spec.min, .max = spec.max}, width);
    ImGui::PopStyleVar();
    return typed;
  }
  const ImU32 tint = palette::with_alpha(spec.value < 0.0 ? palette::bad : palette::good,
                                         static_cast<ImU32>(24 + 130 * std::abs(spec.value)));
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(part, tint);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, em(0.1F)));
  const bool released = ImGui::Button(fmt::format("{:.1f}###{}", spec.value, spec.key).c_str(), {width, 0});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(3);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  const bool dragged = ImGui::IsItemActive() && !ImGui::IsItemActivated() && was_dragged() && moved.x != moved.y;
  const bool cleared = ImGui::IsItemClicked(ImGuiMouseButton_Right);
  tooltip(fmt::format("{}. Drag it, click to type a value, or right-click for 0. On the command line:\n--set {}={}",
                      spec.help, spec.key, spec.text()));
  offer_field(id, released && !was_dragged(), spec.text());
  if (cleared) return 0.0;
  if (!dragged) return std::nullopt;
  return std::clamp(std::round(100.0 * spec.value + static_cast<double>(moved.x - moved.y)) / 100.0, spec.min,
                    spec.max);
}

}  // namespace

std::optional<request::SetParameter> attraction_grid(const Shown& shown) {
  const sim::Parameters& parameters = shown.parameters;
  if (parameters.find("life.species") == nullptr) return std::nullopt;
  heading("Attraction");
  tooltip("A row says how much one species is drawn to each, from -1 to 1.");
  const auto count = static_cast<std::size_t>(parameters.at("life.species").value);
  const float gap = em(0.15F);
  const float key = em(0.3F);
  const float width = (ImGui::GetContentRegionAvail().x - key) / static_cast<float>(count) - gap;
  const auto swatch = [&, ramp = shown.settings.look.palette](std::size_t index, ImVec2 size) {
    ImGui::Dummy(size);
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              species_colour(ramp, index, count), gap);
  };
  std::optional<request::SetParameter> adjustment;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(gap, gap));
  ImGui::Dummy({key, key});
  for (std::size_t column = 0; column < count; ++column) {
    ImGui::SameLine();
    swatch(column, {width, key});
  }
  for (std::size_t cell = 0; cell < count * count; ++cell) {
    if (cell % count == 0) swatch(cell / count, {key, em(1) + 2 * em(0.1F)});
    ImGui::SameLine();
    const sim::ParameterSpec& spec = *parameters.find(sim::attraction_key(cell / count, cell % count));
    if (const std::optional<double> value = attraction_cell(spec, width)) adjustment = {spec.key, *value};
  }
  ImGui::PopStyleVar();
  return adjustment;
}

}  // namespace substep::app
