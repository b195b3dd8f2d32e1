#include "overlay/metric_plots.hpp"

#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

using CurvePoint = MetricCurve::Point;

constexpr float plot_height = 2.7F;  // In ems: a line of text for the range, and the curve under it.
constexpr int usual_digits = 5;

// A share needs fewer digits than an amount.
std::string figure_text(const sim::Diagnostic& figure, double value, int digits) {
  return figure.relative ? fmt::format("{:.{}g}%", 100.0 * value, std::max(digits - 3, 2))
                         : fmt::format("{:.{}g}", value, digits);
}

// With as many digits as tell the ends apart. An energy that is kept well differs only in its seventh.
std::string range_text(const sim::Diagnostic& figure, double least, double most) {
  if (least == most) return "constant";
  constexpr int most_digits = 17;
  int digits = 3;
  while (digits < most_digits && figure_text(figure, least, digits) == figure_text(figure, most, digits)) ++digits;
  return fmt::format("{} to {}", figure_text(figure, least, digits), figure_text(figure, most, digits));
}

/// Where a curve's points fall in the rectangle of its plot.
struct CurveFrame {
  CurveFrame(const std::vector<CurvePoint>& points, ImVec2 top_left, ImVec2 bottom_right)
      : start(top_left),
        end(bottom_right),
        first_time(points.front().time),
        last_time(points.back().time),
        least(std::ranges::min(points, {}, &CurvePoint::least).least),
        most(std::ranges::max(points, {}, &CurvePoint::most).most) {}

  [[nodiscard]] ImVec2 at(double time, double value) const {
    // Halved, so that the range of two huge values stays finite.
    const double range = most / 2 - least / 2;
    const double height = range > 0.0 ? (value / 2 - least / 2) / range : 0.5;
    const float margin = panels::em(0.2F);
    return {std::lerp(start.x, end.x, static_cast<float>((time - first_time) / (last_time - first_time))),
            std::lerp(end.y - margin, start.y + margin, static_cast<float>(height))};
  }

  ImVec2 start;
  ImVec2 end;
  double first_time;
  double last_time;
  double least;
  double most;
};

void draw_curve_lines(const std::vector<CurvePoint>& points, const CurveFrame& frame, ImU32 colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float thickness = std::max(panels::em(0.09F), 1.0F);
  for (const CurvePoint& point : points) {
    if (point.least == point.most) continue;
    list.AddLine(frame.at(point.time, point.least), frame.at(point.time, point.most),
                 panels::palette::with_alpha(colour, 110), thickness);
  }
  // One polyline would draw spikes of its own at sharp corners.
  for (std::size_t index = 1; index < points.size(); ++index) {
    list.AddLine(frame.at(points[index - 1].time, points[index - 1].value),
                 frame.at(points[index].time, points[index].value), colour, thickness);
  }
}

void explain_hovered_point(const sim::Diagnostic& figure, const std::vector<CurvePoint>& points,
                           const CurveFrame& frame) {
  if (!ImGui::IsItemHovered()) return;
  const auto from_mouse = [&](const CurvePoint& point) {
    return std::abs(frame.at(point.time, point.value).x - ImGui::GetIO().MousePos.x);
  };
  const CurvePoint point = std::ranges::min(points, {}, from_mouse);
  ImGui::GetWindowDrawList()->AddCircleFilled(frame.at(point.time, point.value), panels::em(0.2F),
                                              panels::palette::text);
  panels::tooltip(fmt::format("{} at time {:.5g}\n\nThe plot runs from time {:.5g} to {:.5g}.",
                              figure_text(figure, point.value, usual_digits + 2), point.time, frame.first_time,
                              frame.last_time));
}

void draw_figure(const sim::Diagnostic& figure, const std::map<std::string, MetricCurve>& curves, ImU32 colour) {
  const bool finite = std::isfinite(figure.value);
  panels::readout({figure.label, figure.help}, finite ? figure_text(figure, figure.value, usual_digits) : "not finite",
                  finite ? panels::palette::text : panels::palette::bad);
  ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x, 1.0F), panels::em(plot_height)});
  if (!ImGui::IsItemVisible()) return;
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), panels::palette::well);
  const auto curve = curves.find(figure.key);
  if (curve == curves.end() || curve->second.points().size() < 2) return;

  const std::vector<CurvePoint>& points = curve->second.points();
  const ImVec2 corner = ImGui::GetItemRectMin();
  const CurveFrame frame(points, {corner.x, corner.y + panels::em(0.85F)}, ImGui::GetItemRectMax());
  panels::draw_text({corner.x + panels::em(0.3F), corner.y}, panels::palette::muted,
                    range_text(figure, frame.least, frame.most));
  draw_curve_lines(points, frame, colour);
  explain_hovered_point(figure, points, frame);
}

}  // namespace

void draw_metric_plots(const MetricHistory& history, const std::vector<sim::Diagnostic>& diagnostics) {
  for (const sim::Diagnostic& metric : history.readouts) draw_figure(metric, history.metrics, panels::palette::good);
  for (const sim::Diagnostic& figure : diagnostics) draw_figure(figure, history.diagnostics, panels::palette::accent);
}

}  // namespace substep::app
