#include "overlay/overlay.hpp"

#include "overlay/parts.hpp"
#include "panels/widgets.hpp"
#include "text/text.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>

namespace substep::app {
namespace {

using panels::em;

constexpr float panel_width = 18.5F;
constexpr float margin = 0.7F;
constexpr Seconds greeting_time{15.0};
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                          ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings |
                                          ImGuiWindowFlags_NoNav;
constexpr ImGuiWindowFlags passive_window =
    fixed_window | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing;

// Midway across the screen, with the point that is a share `pivot` of the way down it at `y`. Returns its height.
float centred(const char* title, ImGuiWindowFlags flags, float y, float pivot, const std::function<void()>& contents) {
  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2, y}, ImGuiCond_Always, {0.5F, pivot});
  if (ImGui::Begin(title, nullptr, flags)) contents();
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height;
}

void devices(const Interop& interop) {
  const DeviceInfo& device = interop.compute().device();
  panels::heading("Devices");
  panels::readout({"OpenCL", fmt::format("Runs the steps. {}, driver {}.", device.platform, device.driver)},
                  device.name);
  panels::readout({"OpenGL", fmt::format("Draws the frames. Version {}.", interop.gl_version())},
                  interop.gl_renderer());
}

ImU32 colour_of(Notice::Tone tone) {
  using namespace panels;
  return tone == Notice::Tone::success ? palette::good : tone == Notice::Tone::plain ? palette::text : palette::warning;
}

void notices_along_top(const Notices& notices, float width) {
  const std::vector<Notice> messages = notices.current();
  if (messages.empty() && notices.error().empty()) return;
  centred("Notices", passive_window, em(margin), 0.0F, [&] {
    ImGui::PushTextWrapPos(std::max(width, em(12)));
    for (const Notice& notice : messages) panels::text(capitalised(notice.message), colour_of(notice.tone));
    if (!notices.error().empty()) panels::text(capitalised(notices.error()), panels::palette::bad);
    ImGui::PopTextWrapPos();
  });
}

void greeting() {
  const char* gap = nullptr;
  for (const auto& [input, meaning] :
       {std::pair("Drag", "to orbit"), {"Right-drag", "to push"}, {"Scroll", "to zoom"}, {"F1", "for every key"}}) {
    if (std::exchange(gap, input) != nullptr) ImGui::SameLine(0, em(1.2F));
    panels::text(input, panels::palette::accent);
    ImGui::SameLine(0, em(0.3F));
    panels::text(meaning);
  }
}

}  // namespace

float Overlay::side_width() const {
  return state_.visible ? em(panel_width) + 2 * em(margin) : 0.0F;
}

std::optional<render::Room> Overlay::room() const {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!state_.visible || state_.layout.compact || screen.y <= 0) return std::nullopt;
  return render::Room{.size = {std::max(screen.x - 2 * side_width(), screen.x / 3) / screen.y, 1.0F}};
}

// As tall as its contents, and scrolling where the screen is shorter. It is dragged by any part that is no control.
void Overlay::panel(const char* title, float corner, glm::vec2& offset, const std::function<void()>& contents) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 first(em(margin));
  const glm::vec2 last =
      glm::max(glm::vec2(io.DisplaySize.x - em(panel_width), io.DisplaySize.y - em(8)) - first, first);
  const glm::vec2 home(corner * std::max(last.x, side_width()) + (1 - corner) * first.x, first.y);
  const auto allowed = [&](glm::vec2 ems) { return glm::clamp(home + em(1) * ems, first, glm::max(last, home)); };
  if (dragged_ == &offset)
    offset = (allowed(offset + glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / em(1)) - home) / em(1);

  const glm::vec2 at = glm::round(allowed(offset));
  ImGui::SetNextWindowPos({at.x, at.y});
  ImGui::SetNextWindowSizeConstraints({em(panel_width), 0},
                                      {em(panel_width), std::max(io.DisplaySize.y - at.y - first.y, em(4))});
  if (ImGui::Begin(title, nullptr, fixed_window)) {
    contents();
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemActive())
      dragged_ = &offset;
  }
  ImGui::End();
}

void Overlay::draw_panels(const OverlayView& view, Requests& requests) {
  Layout& layout = state_.layout;
  const Pacer& pacer = view.world.pacer();
  std::optional<std::uint64_t> clicked;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_ = nullptr;
  if (layout.compact) {
    panel("Brief", 0, layout.controls, [&] {
      draw_brief_controls(view, state_, requests);
      clicked = panels::brief_timings(view.status, pacer.history());
    });
  } else {
    panel("Controls", 0, layout.controls, [&] { draw_controls(view, state_, requests); });
    panel("Timings", 1, layout.timings, [&] {
      clicked = panels::timings(pacer.settings(), view.status, pacer.history());
      devices(view.interop);
    });
  }
  if (clicked) timeline_.open(pacer.history(), *clicked);
  layout.timeline = layout.timeline || clicked;

  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  float bottom = screen.y - em(margin);
  const auto stack = [&](const char* title, ImGuiWindowFlags flags, const std::function<void()>& contents) {
    bottom -= centred(title, flags, bottom, 1.0F, contents) + em(margin);
  };
  if (layout.timeline) {
    // Between the other two where there is room, and otherwise over them.
    const float between = screen.x - 2 * side_width();
    const float width = std::max(between >= em(36) ? between : screen.x - 2 * em(margin), em(4));
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(screen.y - 2 * em(margin), em(4))});
    stack("Timeline", fixed_window | ImGuiWindowFlags_NoScrollWithMouse, [&] { timeline_.draw(pacer.history()); });
  }
  if (const auto& gauge = view.shown.gauge)
    stack("Legend", passive_window, [&] { draw_legend(*gauge, ramp_of(view.shown)); });
  if (!std::exchange(layout.greeted, true)) greeting_since_ = host_now();
  if (greeting_since_ && (state_.help || host_now() - *greeting_since_ > greeting_time)) greeting_since_.reset();
  if (greeting_since_) stack("Greeting", passive_window, greeting);
}

Requests Overlay::draw(const OverlayView& view, const Notices* notices, const std::vector<render::Key>& keys) {
  Requests requests;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (state_.help && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) state_.help = false;
  if (state_.visible) draw_panels(view, requests);
  if (notices != nullptr) notices_along_top(*notices, screen.x - 2 * side_width() - em(2));
  for (const render::Key key : keys) obey_key(key, view, state_, requests);
  if (state_.help) {
    ImGui::SetNextWindowBgAlpha(0.97F);
    ImGui::SetNextWindowFocus();
    centred("Help", fixed_window, screen.y / 2, 0.5F, draw_help);
  }
  return requests;
}

}  // namespace substep::app
