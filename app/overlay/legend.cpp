#include "base/text.hpp"
#include "colour_ramp.hpp"
#include "overlay/parts.hpp"
#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

using namespace panels;

ImU32 display_colour(glm::vec3 linear) {
  const glm::vec3 colour = render::for_display(linear);
  return ImGui::ColorConvertFloat4ToU32({colour.x, colour.y, colour.z, 1.0F});
}

void species_key(const std::string& ramp, std::size_t count) {
  for (std::size_t species = 0; species < count; ++species) {
    ImGui::SameLine(0, em(0.9F));
    ImGui::Dummy({em(0.8F), em(1)});
    const ImVec2 corner = ImGui::GetItemRectMin();
    ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + em(0.4F), corner.y + em(0.55F)}, em(0.4F),
                                                species_colour(ramp, species, count));
    ImGui::SameLine(0, em(0.25F));
    text(std::string(1, static_cast<char>('a' + species)));
  }
}

// With enough digits to tell the two ends apart.
std::string end_label(double value, double span) {
  const double size = std::abs(value);
  if (size >= 1e7 || span < 1e-3) return fmt::format("{:.3g}", value);
  return span >= 100.0 ? (value <= -0.5 ? "-" : "") + with_commas(static_cast<std::uint64_t>(std::llround(size)))
                       : fmt::format("{:.{}g}", value, size > span ? 5 : 3);
}

// After a label.
void colour_bar(const std::string& ramp, double low, double high, const std::string& unit) {
  const double span = std::abs(high - low);
  ImGui::SameLine(0, em(0.9F));
  text(end_label(low, span));
  ImGui::SameLine();
  const render::ColourRamp colours = render::colour_ramp(ramp);
  const float part = std::max(em(0.2F), 1.0F);
  ImGui::Dummy({part * snapshot::tones, em(1)});
  ImVec2 at{ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + em(0.2F)};
  for (const glm::vec3 colour : colours) {
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + part, at.y + em(0.7F)}, display_colour(colour));
    at.x += part;
  }
  ImGui::SameLine();
  text(fmt::format("{} {}", end_label(high, span), unit));
}

}  // namespace

std::uint32_t species_colour(const std::string& ramp, std::size_t index, std::size_t count) {
  const double tone = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
  return display_colour(
      render::colour_ramp(ramp).at(static_cast<std::size_t>(std::lround(tone * (snapshot::tones - 1)))));
}

void draw_legend(const sim::ColourScale& scale, const std::string& ramp) {
  text(scale.label, palette::muted);
  if (scale.colouring == sim::Colouring::species) {
    species_key(ramp, static_cast<std::size_t>(scale.span));
    return;
  }
  colour_bar(ramp, scale.low, scale.low + scale.span, scale.unit);
}

void draw_legend(const sim::DrawnField& field, const std::string& ramp) {
  text(field.label, palette::muted);
  colour_bar(ramp, field.low, field.high, "");
}

}  // namespace substep::app
