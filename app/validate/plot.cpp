#include "validate/plot.hpp"

#include "report/escape_html.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <array>
#include <cmath>

namespace substep::app {
namespace {

constexpr glm::dvec2 axes_corner{62, 262};
constexpr glm::dvec2 axes_extent{400, -248};
constexpr std::array<const char*, 5> curve_colours{"#1f2430", "#d9730d", "#1f6feb", "#1a9a5c", "#b03a9c"};

// 1, 2 or 5 times a power of ten, for about `count` ticks.
double tick_for(double range, double count) {
  const double unit = std::pow(10.0, std::floor(std::log10(range / count)));
  const double wanted = range / count / unit;
  return unit * (wanted <= 1.0 ? 1.0 : wanted <= 2.0 ? 2.0 : wanted <= 5.0 ? 5.0 : 10.0);
}

class Axes {
 public:
  explicit Axes(const validation::Plot& plot) {
    for (const validation::Curve& curve : plot.curves) {
      for (const glm::dvec2 point : curve.points) {
        low_ = glm::min(low_, point);
        high_ = glm::max(high_, point);
      }
    }
    high_ = glm::max(high_, low_ + 1e-9);
    tick_ = {tick_for(high_.x - low_.x, 7), tick_for(high_.y - low_.y, 6)};
    low_ = glm::floor(low_ / tick_ + 0.05) * tick_;
    high_ = glm::ceil(high_ / tick_ - 0.05) * tick_;
  }

  [[nodiscard]] glm::dvec2 place(glm::dvec2 point) const {
    return axes_corner + axes_extent * (point - low_) / (high_ - low_);
  }

  [[nodiscard]] std::string grid() const {
    std::string svg;
    const glm::dvec2 first = glm::round(low_ / tick_);
    const glm::ivec2 ticks = glm::round((high_ - low_) / tick_);
    for (int index = 0; index <= std::max(ticks.x, ticks.y); ++index) {
      const glm::dvec2 value = (first + static_cast<double>(index)) * tick_;
      const glm::dvec2 at = place(value);
      if (index <= ticks.x) {
        svg += fmt::format(
            R"(<path stroke="#e3e6ec" d="M{0:.0f} {1}v{2}"/><text x="{0:.0f}" y="{3}" text-anchor="middle">{4:g}</text>)",
            at.x, axes_corner.y, axes_extent.y, axes_corner.y + 16, value.x);
      }
      if (index <= ticks.y) {
        svg += fmt::format(
            R"(<path stroke="#e3e6ec" d="M{} {:.0f}h{}"/><text x="{}" y="{:.0f}" text-anchor="end">{:g}</text>)",
            axes_corner.x, at.y, axes_extent.x, axes_corner.x - 6, at.y + 4, value.y);
      }
    }
    return svg + '\n';
  }

 private:
  glm::dvec2 low_{HUGE_VAL};
  glm::dvec2 high_{-HUGE_VAL};
  glm::dvec2 tick_{};
};

std::string draw_marks(const std::vector<glm::dvec2>& places, bool dots, const char* colour) {
  std::string path;
  for (const glm::dvec2 at : places)
    path += fmt::format("{}{:.1f} {:.1f}{}", dots || path.empty() ? 'M' : 'L', at.x, at.y, dots ? "h.1" : "");
  return fmt::format(R"(<path fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" d="{}"/>)", colour,
                     dots ? 6 : 2, path);
}

}  // namespace

std::string draw_plot(const validation::Plot& plot) {
  const Axes axes(plot);
  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="304" font-family="sans-serif" font-size="12" fill="#1f2430">)"
      R"(<rect width="720" height="304" fill="#fff"/>)";
  svg += axes.grid();
  const glm::dvec2 middle = axes_corner + axes_extent / 2.0;
  svg += fmt::format(R"(<text x="{}" y="297" text-anchor="middle">{}</text>)", middle.x, escape_html(plot.x_label));
  svg += fmt::format(R"svg(<text transform="translate(16 {}) rotate(-90)" text-anchor="middle">{}</text>)svg", middle.y,
                     escape_html(plot.y_label));
  for (std::size_t index = 0; index < plot.curves.size(); ++index) {
    const validation::Curve& curve = plot.curves[index];
    const char* colour = curve_colours.at(index % curve_colours.size());
    std::vector<glm::dvec2> places;
    places.reserve(curve.points.size());
    for (const glm::dvec2 point : curve.points) places.push_back(axes.place(point));
    const double key = 22.0 + 20.0 * static_cast<double>(index);
    svg += fmt::format("\n{}{}<text x=\"500\" y=\"{}\">{}</text>", draw_marks(places, curve.dots, colour),
                       draw_marks({{480, key}, {492, key}}, curve.dots, colour), key + 4, escape_html(curve.label));
  }
  return svg + "\n</svg>\n";
}

}  // namespace substep::app
