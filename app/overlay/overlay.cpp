#include "overlay/overlay.hpp"

#include "base/text.hpp"
#include "gui.hpp"
#include "overlay/parts.hpp"
#include "panels/widgets.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <utility>

namespace substep::app {
namespace {

using panels::em;

// In ems: multiples of the font's size.
constexpr float panel_width = 18.5F;  // A label and its control, or three buttons.
constexpr float margin = 0.7F;
constexpr float baseline_width = 31.0F;         // Three figures and a column of buttons.
constexpr float selection_width = 22.0F;        // A name and a vector of three.
constexpr float least_selection_width = 12.0F;  // Its two buttons.
constexpr float least_timeline_width = 32.0F;   // Its row of buttons.
constexpr float least_scene_width = 31.0F;      // Between two panels. With less, the timings become a tab.
constexpr float top_kept_free = 12.0F;          // For notices. The legend gives way to them.
constexpr float docking_reach = 4.0F;  // A panel that is dragged further from the side is meant to be over the scene.

// When a scene is moved off the middle of the window, perspective moves its near side further, by about this share of
// the move. The free area is made smaller by as much.
constexpr float perspective_allowance = 0.15F;
constexpr Seconds hint_time{15.0};  // Long enough to be noticed after a first look at the scene.
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                          ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings |
                                          ImGuiWindowFlags_NoNav;
constexpr ImGuiWindowFlags passive_window =
    fixed_window | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing;

float side_width() {
  return em(panel_width) + 2 * em(margin);
}

// Where a side panel's top left corner is, when it is dragged by `offset` ems. It stays on the screen.
glm::vec2 panel_place(float corner, glm::vec2 offset) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const glm::vec2 first(em(margin));
  const glm::vec2 last = glm::max(glm::vec2(screen.x - em(panel_width), screen.y - em(8)) - first, first);
  return glm::clamp(glm::vec2(std::lerp(first.x, last.x, corner), first.y) + em(1) * offset, first, last);
}

// Draws a window centred on `place.x`. `pivot` is the point of it that is at `place.y`: 0 for its top, 1 for its
// bottom. Returns its height.
float centred(const char* title, ImGuiWindowFlags flags, ImVec2 place, float pivot,
              const std::function<void()>& contents) {
  ImGui::SetNextWindowPos(place, ImGuiCond_Always, {0.5F, pivot});
  if (ImGui::Begin(title, nullptr, flags)) contents();
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height;
}

void devices(const Interop& interop) {
  const DeviceInfo& device = interop.compute().device();
  panels::readout({"OpenCL", fmt::format("Runs the steps. {}, driver {}.", device.platform, device.driver)},
                  device.name);
  panels::readout({"OpenGL", fmt::format("Draws the frames. Version {}.", interop.gl_version())},
                  interop.gl_renderer());
}

ImU32 colour_of(Notice::Tone tone) {
  using namespace panels;
  return tone == Notice::Tone::success ? palette::good : tone == Notice::Tone::plain ? palette::text : palette::warning;
}

void notices_along_top(const Notices& notices, float middle, float width) {
  const std::vector<Notice> messages = notices.current();
  if (messages.empty() && notices.error().empty()) return;
  centred("Notices", passive_window, {middle, em(margin)}, 0.0F, [&] {
    ImGui::PushTextWrapPos(std::max(width - ImGui::GetStyle().WindowPadding.x, em(4)));
    for (const Notice& notice : messages) panels::text(capitalised(notice.message), colour_of(notice.tone));
    if (!notices.error().empty()) panels::text(capitalised(notices.error()), panels::palette::bad);
    ImGui::PopTextWrapPos();
  });
}

void first_start_hint(const Shown& shown) {
  const char* gap = nullptr;
  for (const auto& [input, meaning] : {std::pair("Drag", shown.field ? "to pan" : "to orbit"),
                                       {"Right-drag", has_mouse_force(shown) ? "to push" : nullptr},
                                       {"Scroll", "to zoom"},
                                       {"F1", "for every key"}}) {
    if (meaning == nullptr) continue;
    if (std::exchange(gap, input) != nullptr) ImGui::SameLine(0, em(1.2F));
    panels::text(input, panels::palette::accent);
    ImGui::SameLine(0, em(0.3F));
    panels::text(meaning);
  }
}

}  // namespace

bool Overlay::has_timings_panel() const {
  return !state_.layout.compact && ImGui::GetIO().DisplaySize.x >= 2 * side_width() + em(least_scene_width);
}

Overlay::Gap Overlay::gap(float least) const {
  const float screen = ImGui::GetIO().DisplaySize.x;
  Gap free{em(margin), screen - em(margin)};
  const Gap whole = free;
  const auto leave_out = [&](float corner, glm::vec2 offset) {
    const float left = panel_place(corner, offset).x;
    const float right = left + em(panel_width);
    if (left < em(docking_reach)) {
      free.left = std::max(free.left, right + em(margin));
    } else if (right > screen - em(docking_reach)) {
      free.right = std::min(free.right, left - em(margin));
    }
  };
  if (state_.visible) leave_out(0, state_.layout.controls);
  if (state_.visible && has_timings_panel()) leave_out(1, state_.layout.timings);
  if (free.width() >= least) return free;
  if (whole.width() <= least) return whole;
  const float left = std::clamp(free.middle() - least / 2, whole.left, whole.right - least);
  return {left, left + least};
}

std::optional<render::FreeArea> Overlay::free_area() const {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!state_.visible || screen.x <= 2 * em(margin) || screen.y <= 0) return std::nullopt;
  // In a tiny window, a scene that is partly covered is better than a speck.
  const Gap free = gap(screen.x / 3);
  const float height = std::max(screen.y - bottom_height_, screen.y / 3);
  const glm::vec2 centre = glm::vec2(free.middle() - screen.x / 2, (screen.y - height) / 2) / screen.y;
  return render::FreeArea{centre,
                          glm::vec2(free.width(), height) / screen.y - perspective_allowance * glm::abs(centre)};
}

// As tall as its contents, and scrolling where the screen is shorter. It is dragged by any part that is no control.
void Overlay::panel(const char* title, float corner, glm::vec2& offset, const std::function<void()>& contents) {
  const ImGuiIO& io = ImGui::GetIO();
  if (dragged_ == &offset) {
    const glm::vec2 moved = offset + glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / em(1);
    offset = (panel_place(corner, moved) - panel_place(corner, {})) / em(1);
  }
  const glm::vec2 at = glm::round(panel_place(corner, offset));
  ImGui::SetNextWindowPos({at.x, at.y});
  ImGui::SetNextWindowSizeConstraints({em(panel_width), 0},
                                      {em(panel_width), std::max(io.DisplaySize.y - at.y - em(margin), em(4))});
  if (ImGui::Begin(title, nullptr, fixed_window)) {
    contents();
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemActive())
      dragged_ = &offset;
  }
  ImGui::End();
}

void Overlay::draw_side_panels(const OverlayView& view, Requests& requests) {
  Layout& layout = state_.layout;
  const Pacer& pacer = view.simulation.pacer();
  std::optional<std::uint64_t> clicked;
  const std::function<void()> timings = [&] {
    clicked = panels::timings(pacer.settings(), view.status, pacer.history());
    devices(view.interop);
  };
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_ = nullptr;
  if (layout.compact) {
    panel("Brief", 0, layout.controls, [&] {
      draw_brief_controls(view, state_, requests);
      clicked = panels::brief_timings(view.status, pacer.history());
    });
  } else {
    const bool apart = has_timings_panel();
    panel("Controls", 0, layout.controls, [&] { draw_controls(view, state_, requests, apart ? nullptr : timings); });
    if (apart) panel("Timings", 1, layout.timings, timings);
  }
  if (clicked) timeline_.open(pacer.history(), *clicked);
  layout.timeline = layout.timeline || clicked;
}

void Overlay::draw_bottom_panels(const OverlayView& view, Requests& requests) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  float taken = 0.0F;
  const auto stack = [&](const char* title, ImGuiWindowFlags flags, Gap across, const std::function<void()>& contents) {
    taken += centred(title, flags, {across.middle(), screen.y - em(margin) - taken}, 1.0F, contents) + em(margin);
  };
  const auto set_width = [&](float width) {
    ImGui::SetNextWindowSizeConstraints({std::max(width, em(4)), 0},
                                        {std::max(width, em(4)), std::max(screen.y - 2 * em(margin), em(4))});
  };
  if (state_.layout.timeline) {
    const Gap across = gap(em(least_timeline_width));
    set_width(across.width());
    stack("Timeline", fixed_window | ImGuiWindowFlags_NoScrollWithMouse, across,
          [&] { timeline_.draw(view.simulation.pacer().history()); });
  }
  const Gap across = gap(em(baseline_width));
  if (state_.baseline.pinned()) {
    set_width(std::min(em(baseline_width), across.width()));
    stack("Baseline", fixed_window | ImGuiWindowFlags_NoFocusOnAppearing, across, [&] {
      if (state_.baseline.draw(view)) requests.add(request::ShowNotice{state_.baseline.pin(view)});
    });
  }
  bottom_height_ = taken;  // The legend and the hint are slim and come and go, so the scene does not move for them.

  const bool roomy = taken <= screen.y - em(top_kept_free);
  if (const auto& field = view.shown.appearance.field; roomy && field && !field->is_colour)
    stack("Field legend", passive_window, across, [&] { draw_legend(*field, view.shown.settings.look.map); });
  if (const auto& scale = view.shown.scale; roomy && scale && view.shown.layout.count > 0)
    stack("Legend", passive_window, across, [&] { draw_legend(*scale, ramp_of(view.shown)); });
  if (state_.selection.particle()) {
    // At the side, since a particle that is followed is in the middle.
    const Gap free = gap(em(least_selection_width));
    const Gap side{std::max(free.left, free.right - em(selection_width)), free.right};
    ImGui::SetNextWindowSizeConstraints({side.width(), 0}, {side.width(), std::max((screen.y - taken) / 2, em(8))});
    stack("Particle", fixed_window | ImGuiWindowFlags_NoFocusOnAppearing, side,
          [&] { draw_particle_panel(view, state_.selection); });
  }
  if (!roomy || state_.selection.particle()) return;
  if (!std::exchange(state_.layout.hint_shown, true)) hint_since_ = host_now();
  if (hint_since_ && (state_.help || bottom_height_ > 0.0F || host_now() - *hint_since_ > hint_time))
    hint_since_.reset();
  if (hint_since_) stack("Hint", passive_window, across, [&] { first_start_hint(view.shown); });
}

Requests Overlay::draw(const OverlayView& view, const Notices* notices, const std::vector<render::Key>& keys) {
  Requests requests;
  if (const std::string& scene = view.simulation.scene().name; scene != scene_) {
    scene_ = scene;
    state_.defaults.forget();
    state_.paged_to.clear();
  }
  render::Gui::pass_on_keys(keys);
  if (state_.help && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) state_.help = false;
  if (state_.visible) {
    draw_side_panels(view, requests);
    draw_bottom_panels(view, requests);
  }
  const Gap across = gap(em(14));
  if (notices != nullptr) notices_along_top(*notices, across.middle(), across.width());
  for (const render::Key key : keys) obey_key(key, view, state_, requests);
  if (const auto* change = requests.find<request::SetParameter>())
    state_.defaults.note(*view.shown.parameters.find(change->key), change->value);
  if (state_.help) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowBgAlpha(1.0F);
    ImGui::SetNextWindowFocus();
    centred("Help", fixed_window, {screen.x / 2, screen.y / 2}, 0.5F, draw_help);
  }
  return requests;
}

}  // namespace substep::app
