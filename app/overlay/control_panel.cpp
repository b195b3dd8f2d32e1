#include "overlay/parts.hpp"
#include "panels/widgets.hpp"
#include "text/text.hpp"

#include <substep/panels.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace substep::app {
namespace {

using namespace panels;

void scene_menus(const OverlayView& view, Requests& requests) {
  const sim::Simulation& simulation = view.world.simulation();
  ImGui::BeginDisabled(view.loading);
  std::vector<Option> scenes;
  for (const std::string& name : sim::built_in_scenes()) scenes.push_back({name});
  const std::string help = simulation.scene().description +
                           "\n\nChoose another to start it, or drop a scene, a checkpoint or particles on the window.";
  if (const auto chosen = menu({"Scene", help}, simulation.scene().name, scenes)) requests.open = scenes[*chosen].label;

  constexpr std::size_t fewest = 256;
  const std::size_t limit = sim::particle_limit(simulation.scene(), view.interop.compute().device());
  std::vector<Option> counts;
  for (std::size_t count = fewest; count <= std::min<std::size_t>(limit, 1U << 21U); count *= 2) {
    counts.push_back({with_commas(count)});
  }
  ImGui::BeginDisabled(simulation.scene().given_count().has_value());
  const Term term{"Particles", "Starts the scene again with another count."};
  if (const auto chosen = menu(term, with_commas(simulation.count()), counts)) requests.particles = fewest << *chosen;
  ImGui::EndDisabled();
  ImGui::EndDisabled();
}

void transport(const OverlayView& view, Requests& requests) {
  const bool paused = view.world.pacer().settings().paused;
  const std::array<Option, 3> buttons{
      {{paused ? "Resume###pause" : "Pause###pause", "Stop or resume stepping. Key: space."},
       {"Step", "Pause, and run one step. Key: full stop."},
       {"Reset", "Go back to the initial particles. Key: R."}}};
  const std::optional<std::size_t> pressed = segments(buttons, paused ? std::optional<std::size_t>(0) : std::nullopt);
  requests.toggle_pause = pressed == 0U;
  requests.step = pressed == 1U;
  requests.reset = pressed == 2U;
}

void recording(const OverlayView& view, Layout& layout, Requests& requests) {
  const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  const std::optional<Seconds> elapsed = view.recording.elapsed();
  const std::optional<Seconds> length = view.recording.length();
  const std::string label = elapsed ? fmt::format("Stop, {:.0f} s###record", elapsed->count()) : "Record###record";
  const std::string help = fmt::format(
      "Write every frame's timings to a CSV file in the current folder, {}. Right-click for a length. Key: C.",
      length ? fmt::format("for {:g} s", length->count()) : "until you stop it");
  requests.toggle_recording = button({label, help}, third, elapsed ? palette::bad : 0);
  if (ImGui::BeginPopupContextItem("length")) {
    if (ImGui::Selectable("Until stopped", !length)) requests.recording_length.emplace();
    for (const Seconds choice : {Seconds{5}, Seconds{10}, Seconds{30}, Seconds{60}}) {
      if (ImGui::Selectable(fmt::format("For {:g} s", choice.count()).c_str(), length == choice))
        requests.recording_length = choice;
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  requests.save_recent =
      button({"Last 30 s", "Save the last 30 seconds as a capture and a trace, after a hitch. Key: V."}, third);
  ImGui::SameLine();
  const Term timeline{"Timeline", "Show every command of the last frames on one clock. Key: T."};
  if (button(timeline, third, layout.timeline ? palette::accent : 0)) layout.timeline = !layout.timeline;
}

void handoff_menu(const OverlayView& view, Requests& requests) {
  constexpr std::array<const char*, handoff_names.size()> meanings{
      "OpenCL and OpenGL import the same device memory. Nothing is copied.",
      "OpenCL borrows OpenGL's buffers, through cl_khr_gl_sharing.", "Through host memory. Works everywhere."};
  std::vector<Option> paths;
  std::string help = "How snapshots get from OpenCL to OpenGL. Each path was tried with real bytes.";
  for (const Interop::Verdict& verdict : view.interop.verdicts()) {
    const std::string excuse =
        verdict.obstacle ? fmt::format("\n\nNo {}: {}.", name(verdict.path), *verdict.obstacle) : "";
    paths.push_back({std::string(name(verdict.path)), meanings.at(paths.size()) + excuse, !verdict.obstacle});
    help += excuse;
  }
  if (const auto chosen = menu({"Hand-off", help}, name(view.world.handoff().path()), paths)) {
    requests.handoff = static_cast<HandoffPath>(*chosen);
  }
}

void pacing(const OverlayView& view, Requests& requests) {
  requests.settings = pacing_controls(view.world.pacer().settings(), view.world.pacer().history());
  handoff_menu(view, requests);
  if (!view.vsync) return;
  const std::array<Option, 2> modes{
      {{"off", "Frames are paced by a timer, and may tear."}, {"on", "Swaps wait for the display."}}};
  if (const auto chosen = menu({"Vsync", "Whether swaps wait for the display."}, *view.vsync ? "on" : "off", modes)) {
    requests.vsync = *chosen == 1;
  }
}

void save_page(const OverlayView& view, Requests& requests) {
  const std::string film = view.filmed ? fmt::format("Stop, {:.1f} s###film", view.filmed->count()) : "Video###film";
  const std::array<Option, 2> pictures{
      {{"Screenshot", "Write a PNG of the window. H hides the panels first. Key: F12."},
       {film, "Write an MP4 of the scene through ffmpeg, with the same simulated time in every frame. Key: M."}}};
  const std::optional<std::size_t> taken =
      segments(pictures, view.filmed ? std::optional<std::size_t>(1) : std::nullopt);
  requests.screenshot = taken == 0U;
  requests.toggle_film = taken == 1U;

  const std::array<Option, 3> buttons{
      {{"Scene##save", "Write the parameters, the camera and the look as a scene. Key: S."},
       {"Checkpoint", "Write the whole state, which --load resumes exactly. Key: K."},
       {"Particles##save", "Write the particles as PLY."}}};
  const std::optional<std::size_t> pressed = segments(buttons, std::nullopt);
  requests.save_scene = pressed == 0U;
  if (pressed > 0U) requests.save_state = pressed == 1U ? ".substep" : ".ply";
  paragraph("Files go in the current folder, and are named after the scene.");
}

void title_row(OverlayState& state) {
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  const float top = ImGui::GetCursorPosY();
  headline("Substep");
  const ImVec2 below = ImGui::GetCursorPos();
  ImGui::SetCursorPos({right - em(6.6F) - ImGui::GetStyle().ItemSpacing.x, top + em(0.2F)});
  if (button({"Keys", "The mouse and every key. Key: F1."}, em(3.3F))) state.help = true;
  ImGui::SameLine();
  const bool compact = state.layout.compact;
  if (button({compact ? "More" : "Less", "Change between the compact panel and the full ones. Key: Tab."}, em(3.3F)))
    state.layout.compact = !compact;
  ImGui::SetCursorPos(below);
}

void tools(sim::Tool& tool) {
  const std::array<Option, 3> options{{{"Push", "Dragging with the right button pushes particles away. Key: 1."},
                                       {"Pull", "Dragging with the right button gathers particles. Key: 2."},
                                       {"Stir", "Dragging with the right button whirls particles around. Key: 3."}}};
  if (const auto chosen = segments(options, static_cast<std::size_t>(tool))) tool = static_cast<sim::Tool>(*chosen);
}

// Words, with a line under the open one.
void tabs(Tab& open) {
  ImGui::Dummy({0, em(0.1F)});
  const float width = ImGui::GetContentRegionAvail().x / tab_names.size();
  ImGui::PushStyleColor(ImGuiCol_Button, ImU32{0});
  for (std::size_t index = 0; index < tab_names.size(); ++index) {
    const bool lit = static_cast<Tab>(index) == open;
    if (index > 0) ImGui::SameLine(0, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, lit ? palette::text : palette::muted);
    if (button({capitalised(std::string(tab_names.at(index))), ""}, width)) open = static_cast<Tab>(index);
    ImGui::PopStyleColor();
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled({ImGui::GetItemRectMin().x, end.y - em(lit ? 0.13F : 0.07F)}, end,
                                              lit ? palette::accent : palette::line);
  }
  ImGui::PopStyleColor();
  ImGui::Dummy({0, em(0.1F)});
}

}  // namespace

void draw_brief_controls(const OverlayView& view, OverlayState& state, Requests& requests) {
  title_row(state);
  scene_menus(view, requests);
  tools(state.tool);
}

void draw_controls(const OverlayView& view, OverlayState& state, Requests& requests) {
  draw_brief_controls(view, state, requests);
  transport(view, requests);
  recording(view, state.layout, requests);
  tabs(state.layout.tab);
  ImGui::PushID("page");
  switch (state.layout.tab) {
    case Tab::pacing: pacing(view, requests); break;
    case Tab::physics: draw_physics(view, requests); break;
    case Tab::look: draw_look(view, requests); break;
    case Tab::save: save_page(view, requests); break;
  }
  ImGui::PopID();
}

}  // namespace substep::app
