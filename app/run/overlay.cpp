#include "run/overlay.hpp"

#include "panels/widgets.hpp"
#include "text/text.hpp"

#include <substep/panels.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace substep::app {
namespace {

using panels::em;

constexpr float panel_width = 18.5F;
constexpr float margin = 0.7F;
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                          ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings |
                                          ImGuiWindowFlags_NoNav;

// As tall as its contents, and scrolling where the screen is shorter.
template <typename Contents>
void panel(const char* title, float left, Contents contents) {
  const float tallest = std::max(ImGui::GetIO().DisplaySize.y - 2 * em(margin), em(4));
  ImGui::SetNextWindowPos({left, em(margin)});
  ImGui::SetNextWindowSizeConstraints({em(panel_width), 0}, {em(panel_width), tallest});
  if (ImGui::Begin(title, nullptr, fixed_window)) contents();
  ImGui::End();
}

// Between the other two where there is room, and otherwise over them.
void timeline_panel(panels::Timeline& timeline, const std::deque<FrameRecord>& history) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float between = screen.x - 2 * em(panel_width) - 4 * em(margin);
  const float width = std::max(between >= em(36) ? between : screen.x - 2 * em(margin), em(4));
  ImGui::SetNextWindowPos({screen.x / 2, screen.y - em(margin)}, ImGuiCond_Always, {0.5F, 1.0F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(screen.y - 2 * em(margin), em(4))});
  if (ImGui::Begin("Timeline", nullptr, fixed_window | ImGuiWindowFlags_NoScrollWithMouse)) timeline.draw(history);
  ImGui::End();
}

void devices(const Interop& interop) {
  const DeviceInfo& device = interop.compute().device();
  panels::heading("Devices");
  panels::readout({"OpenCL", fmt::format("Runs the steps. {}, driver {}.", device.platform, device.driver)},
                  device.name);
  panels::readout({"OpenGL", fmt::format("Draws the frames. Version {}.", interop.gl_version())},
                  interop.gl_renderer());
}

}  // namespace

Requests draw_panels(const OverlayView& view, panels::Timeline& timeline) {
  Requests requests;
  panel("Controls", em(margin), [&] { requests = draw_controls(view); });
  const float right =
      std::max(ImGui::GetIO().DisplaySize.x - em(panel_width) - em(margin), em(panel_width + 2 * margin));
  panel("Timings", right, [&] {
    requests.open_frame = panels::timings(view.world.pacer().settings(), view.status, view.world.pacer().history());
    devices(view.interop);
  });
  if (view.timeline_open) timeline_panel(timeline, view.world.pacer().history());
  return requests;
}

void draw_notices(const Notices& notices, bool between_panels) {
  const std::vector<std::string> messages = notices.current();
  if (messages.empty() && notices.error().empty()) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float room = screen.x - (between_panels ? 2 * em(panel_width + 3 * margin) : em(4));
  ImGui::SetNextWindowPos({screen.x / 2, em(margin)}, ImGuiCond_Always, {0.5F, 0.0F});
  if (ImGui::Begin("Notices", nullptr,
                   fixed_window | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing)) {
    ImGui::PushTextWrapPos(std::max(room, em(12)));
    for (const std::string& message : messages) panels::text(capitalised(message), panels::palette::warning);
    if (!notices.error().empty()) panels::text(capitalised(notices.error()), panels::palette::bad);
    ImGui::PopTextWrapPos();
  }
  ImGui::End();
}

}  // namespace substep::app
