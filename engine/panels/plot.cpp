#include "panels/plot.hpp"

#include "panels/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace substep::panels {

std::optional<std::size_t> draw(const Plot& plot) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F), plot.height};
  const ImVec2 end{start.x + size.x, start.y + size.y};
  ImGui::Dummy(size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, end, palette::well);

  const auto y_of = [&](double value) { return end.y - size.y * static_cast<float>(std::min(value / plot.top, 1.0)); };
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
    list.AddRectFilled(corner, {right, end.y},
                       palette::with_alpha(bar.colour, hovered == index || plot.selected == index ? 220 : 56));
    if (bar.flagged)
      list.AddRectFilled({corner.x, end.y - em(0.4F)}, {std::max(right, corner.x + edge), end.y}, palette::warning);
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
    const float width = ImGui::CalcTextSize(plot.mark_label.c_str()).x;
    list.AddText({end.x - width - em(0.3F), start.y + em(0.1F)}, palette::muted, plot.mark_label.c_str());
  }
  list.AddText({start.x + em(0.3F), start.y + em(0.1F)}, palette::muted, plot.top_label.c_str());
  return hovered;
}

}  // namespace substep::panels
