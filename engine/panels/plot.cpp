#include "panels/plot.hpp"

#include "panels/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace substep::panels {
namespace {

// On a backing, so that it can be read where bars reach it.
void plot_label(ImVec2 at, const std::string& label) {
  if (label.empty()) return;
  const float pad = em(0.2F);
  ImGui::GetWindowDrawList()->AddRectFilled({at.x - pad, at.y + 1}, {at.x + width_of(label) + pad, at.y + em(1)},
                                            palette::backing, pad);
  draw_text(at, palette::muted, label);
}

}  // namespace

std::optional<std::size_t> draw(const Plot& plot) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F), plot.height};
  const ImVec2 end{start.x + size.x, start.y + size.y};
  ImGui::Dummy(size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, end, palette::well);

  const auto y_of = [&](double value) {
    return end.y - size.y * static_cast<float>(std::clamp((value - plot.bottom) / (plot.top - plot.bottom), 0.0, 1.0));
  };
  const float zero = std::round(y_of(0.0));
  if (plot.bottom < 0.0) list.AddRectFilled({start.x, zero}, {end.x, zero + 1}, palette::line);
  const auto x_of = [&](std::size_t index) {
    return std::round(end.x -
                      size.x * static_cast<float>(plot.bars.size() - index) / static_cast<float>(plot.capacity));
  };
  const float edge = std::max(em(0.12F), 1.0F);
  const float mouse = ImGui::IsItemHovered() ? ImGui::GetIO().MousePos.x : start.x - 1;
  std::optional<std::size_t> hovered;
  for (std::size_t index = 0; index < plot.bars.size(); ++index) {
    const Bar& bar = plot.bars[index];
    const ImVec2 corner{x_of(index), std::min(std::round(y_of(bar.value)), end.y - edge)};
    const float right = x_of(index + 1);
    if (mouse >= corner.x && mouse < right) hovered = index;
    if (bar.missing) continue;
    list.AddRectFilled({corner.x, std::min(corner.y, zero)}, {right, std::max(corner.y, zero)},
                       palette::with_alpha(bar.colour, hovered == index || plot.selected == index ? 220 : 56));
    if (bar.flagged)
      list.AddRectFilled({corner.x, end.y - em(0.4F)}, {std::max(right, corner.x + edge), end.y}, palette::change);
    list.AddRectFilled(corner, {right, corner.y + edge}, bar.colour);
    if (bar.tick) list.AddRectFilled({corner.x, y_of(*bar.tick) - 1}, {right, y_of(*bar.tick)}, palette::text);
  }

  if (plot.mark) {
    const float y = std::round(y_of(*plot.mark));
    const float dash = em(0.25F);
    for (int count = 0; static_cast<float>(2 * count + 1) * dash < size.x; ++count) {
      const float x = start.x + static_cast<float>(2 * count) * dash;
      list.AddRectFilled({x, y - 1}, {x + dash, y}, palette::with_alpha(palette::text, 130));
    }
  }
  // The newest bars are at the right, so the labels keep to the left.
  plot_label({start.x + em(0.3F), start.y + em(0.1F)},
             plot.mark ? plot.top_label + ", " + plot.mark_label : plot.top_label);
  return hovered;
}

}  // namespace substep::panels
