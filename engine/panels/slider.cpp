#include "panels/slider.hpp"

#include "panels/number_field.hpp"

namespace substep::panels {
namespace {

constexpr float widest_unit = 4.5F;  // In ems. A longer one would bury the number, and is left to the tooltip.
constexpr float snap_reach = 0.1F;   // In ems, each way from the scene's own value.

double share_at(const Travel& travel, double value) {
  const double inside = std::clamp(value, travel.min, travel.max);
  if (travel.scale == Travel::Scale::logarithmic)
    return std::log(inside / travel.min) / std::log(travel.max / travel.min);
  const double share = (inside - travel.min) / (travel.max - travel.min);
  return travel.scale == Travel::Scale::square ? std::sqrt(share) : share;
}

double value_at(const Travel& travel, double share) {
  if (travel.scale == Travel::Scale::logarithmic) return travel.min * std::pow(travel.max / travel.min, share);
  return std::lerp(travel.min, travel.max, travel.scale == Travel::Scale::square ? share * share : share);
}

// Widens the range to hold `value`, with as much room again beyond it, so that it can be dragged both ways.
Travel widened_for(Travel travel, double value, const Accepted& accepted) {
  if (!std::isfinite(value)) return travel;
  const bool logarithmic = travel.scale == Travel::Scale::logarithmic;
  if (value > travel.max) travel.max = std::min(value + std::abs(value), std::max(accepted.max, value));
  if (value < travel.min && (value > 0.0 || !logarithmic))
    travel.min = std::max(value > 0.0 ? value / 2 : 2 * value, std::min(accepted.min, value));
  return travel;
}

// Rounds to the power of ten that is about a pixel's worth, so that the value has few digits. It goes through text,
// since 3 * 0.1 is not 0.3.
double tidied(const Travel& travel, double share, double pixel, const Accepted& accepted) {
  const double value = value_at(travel, share);
  const double step = value_at(travel, share + pixel) - value;
  const double unit = std::max(std::pow(10.0, std::round(std::log10(step))), accepted.whole ? 1.0 : 0.0);
  const double tidy = parse_number(fmt::format("{:.12g}", std::round(value / unit) * unit)).value_or(value) + 0.0;
  const double low = std::max(travel.min, accepted.min);
  const double high = std::min(travel.max, accepted.max);
  const double inside = share <= 0.0 ? low : share >= 1.0 ? high : std::max(std::min(tidy, high), low);
  return accepted.whole ? std::clamp(std::round(inside), std::ceil(accepted.min), std::floor(accepted.max)) : inside;
}

/// The last item, as a track from which `edge` is always filled.
struct Track {
  ImVec2 start = ImGui::GetItemRectMin();
  ImVec2 end = ImGui::GetItemRectMax();
  float edge = em(0.4F);

  [[nodiscard]] float length() const { return std::max(end.x - start.x - edge, 1.0F); }
  [[nodiscard]] float x_of(double share) const {
    return std::round(start.x + edge + length() * static_cast<float>(share));
  }
};

double under_mouse(const Track& track, const Travel& travel, const Slider& spec) {
  const float x = ImGui::GetIO().MousePos.x;
  const auto share = static_cast<double>(std::clamp((x - track.x_of(0.0)) / track.length(), 0.0F, 1.0F));
  const bool at_own = spec.own && std::abs(x - track.x_of(share_at(travel, *spec.own))) <= em(snap_reach);
  if (at_own && share > 0.0 && share < 1.0) return *spec.own;
  return tidied(travel, share, 1.0 / static_cast<double>(track.length()), spec.accepted);
}

std::string number_text(const Slider& spec, double value, int digits) {
  if (!std::isfinite(value)) return std::string(spec.accepted.word);
  return spec.accepted.whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

// The unit is the first thing to go where room is short.
std::string caption_of(const Slider& spec, float room) {
  if (!spec.shown.empty()) return shortened(spec.shown, room);
  const std::string number = number_text(spec, spec.value, 5);
  const std::string_view unit = spec.accepted.unit;
  const bool joined = unit.empty() || unit.starts_with('/') || unit == "\xC3\x97";
  const std::string whole = fmt::format("{}{}{}", number, joined ? "" : " ", unit);
  return width_of(whole) <= room && width_of(unit) <= em(widest_unit) ? whole : shortened(number, room);
}

void paint_slider(const Track& track, const Travel& travel, const Slider& spec) {
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // GetColorU32 fades a colour where the control is disabled.
  list.AddRectFilled(track.start, track.end, ImGui::GetColorU32(lit ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg),
                     rounding);
  list.AddRectFilled(track.start, {track.x_of(share_at(travel, spec.value)), track.end.y},
                     ImGui::GetColorU32(palette::with_alpha(palette::accent, lit ? 96 : 68)), rounding);
  if (spec.own && *spec.own != spec.value) {
    const float x = std::min(track.x_of(share_at(travel, *spec.own)), track.end.x - rounding);
    list.AddRectFilled({x - 1, track.end.y - em(0.2F)}, {x + 1, track.end.y}, ImGui::GetColorU32(palette::accent));
  }
  const std::string caption = caption_of(spec, track.length());
  const ImVec2 at{std::round((track.start.x + track.end.x - width_of(caption)) / 2),
                  track.start.y + ImGui::GetStyle().FramePadding.y};
  draw_text(at, palette::text, caption);
  if (!lit || ImGui::IsItemActive()) return;
  // A caret, to say that this is also text.
  const float caret = at.x + std::round(width_of(caption)) + em(0.15F);
  list.AddRectFilled({caret, at.y + 1}, {caret + 1, at.y + em(1)}, palette::text);
}

std::string help_with_hint(Term term, const Slider& spec) {
  const bool moved = spec.own && *spec.own != spec.value;
  return fmt::format(
      "{}\n\nDrag it, or click to type a value.{}", term.help,
      moved ? fmt::format(" Right-click for the scene's own, {}.", number_text(spec, *spec.own, 6)) : "");
}

}  // namespace

std::optional<SliderEdit> slider(Term term, const Slider& spec) {
  const std::string name = begin_control(term);
  const ImGuiID id = ImGui::GetID(name.c_str());
  const float width = std::max(ImGui::GetContentRegionAvail().x - spec.spare, 1.0F);
  if (field_is_open(id)) {
    const std::optional<double> typed = number_field(spec.accepted, width);
    return typed ? std::optional(SliderEdit{.value = *typed}) : std::nullopt;
  }

  const bool released = ImGui::InvisibleButton(name.c_str(), {width, ImGui::GetFrameHeight()});
  const Track track;
  // The range is frozen during a drag. If it followed the value, the track would move under the mouse.
  static Travel held;
  Travel travel = widened_for(spec.travel, spec.value, spec.accepted);
  if (ImGui::IsItemActivated()) held = travel;
  const bool holding = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  if (holding) travel = held;
  paint_slider(track, travel, spec);
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) tooltip(help_with_hint(term, spec));

  const bool dragged = holding && was_dragged() && ImGui::IsMousePosValid();
  offer_field(id, released && !dragged, number_text(spec, spec.value, 10));
  if (spec.own && ImGui::IsItemClicked(ImGuiMouseButton_Right)) return SliderEdit{.value = *spec.own};
  // By the frame of the release, the mouse may be on its way elsewhere.
  const double value = dragged && ImGui::IsItemActive() ? under_mouse(track, travel, spec) : spec.value;
  return value != spec.value ? std::optional(SliderEdit{.value = value, .dragged = true}) : std::nullopt;
}

}  // namespace substep::panels
