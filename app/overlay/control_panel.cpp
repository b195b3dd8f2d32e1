#include "base/text.hpp"
#include "overlay/parts.hpp"
#include "panels/widgets.hpp"

#include <substep/panels.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace substep::app {
namespace {

using namespace panels;

void count_menu(const OverlayView& view, Requests& requests) {
  const PacedSimulation& simulation = view.simulation;
  // The menu lists the powers of two that are of use in real time. --particles takes any count.
  constexpr std::size_t fewest = 256;
  constexpr std::size_t most = 1U << 21U;
  const std::size_t limit = sim::particle_limit(simulation.scene(), view.interop.compute().device());
  std::vector<Option> counts;
  for (std::size_t count = fewest; count <= std::min(limit, most); count *= 2) {
    counts.push_back({with_commas(count)});
  }
  ImGui::BeginDisabled(simulation.scene().given_count().has_value());
  const Term term{"Particles", "Starts the scene again with another count."};
  if (const auto chosen = menu(term, with_commas(simulation.count()), counts))
    requests.add(request::SetParticleCount{fewest << *chosen});
  ImGui::EndDisabled();
}

void scene_menus(const OverlayView& view, Requests& requests) {
  const PacedSimulation& simulation = view.simulation;
  ImGui::BeginDisabled(view.loading);
  std::vector<Option> scenes;
  for (const std::string& name : sim::built_in_scenes()) {
    const std::string obstacle = why_unsupported(name, view.interop.compute().device());
    scenes.push_back({name, obstacle, obstacle.empty()});
  }
  const sim::Scene& scene = simulation.scene();
  std::vector<std::string> paragraphs{scene.description, capitalised(scene.reading)};
  for (const std::string& warning : scene.warnings) paragraphs.push_back(capitalised(warning));
  paragraphs.emplace_back("Choose another to start it, or drop a scene, a checkpoint or particles on the window.");
  std::erase(paragraphs, "");
  const std::string help = join(paragraphs, "\n\n");
  const std::string title = scene.checkpoint.empty() ? scene.name : scene.checkpoint;
  if (const auto chosen = menu({"Scene", help}, title, scenes)) requests.add(request::Open{scenes[*chosen].label});
  if (simulation.count() > 0) count_menu(view, requests);
  ImGui::EndDisabled();
}

void run_buttons(const OverlayView& view, Requests& requests) {
  const bool paused = view.simulation.pacer().settings().paused;
  const std::array<Option, 3> buttons{
      {{paused ? "Resume###pause" : "Pause###pause", "Stop or resume stepping. Key: space."},
       {"Step", "Pause, and run one step. Key: full stop."},
       {"Reset", "Go back to the initial particles. Key: R."}}};
  const std::optional<std::size_t> pressed = segments(buttons, paused ? std::optional<std::size_t>(0) : std::nullopt);
  if (pressed == 0U) requests.add(request::TogglePause{});
  if (pressed == 1U) requests.add(request::Step{});
  if (pressed == 2U) requests.add(request::Reset{});
}

void measuring_buttons(const OverlayView& view, OverlayState& state, Requests& requests) {
  Layout& layout = state.layout;
  const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  const std::optional<Seconds> elapsed = view.recording.elapsed();
  const std::optional<Seconds> length = view.recording.length();
  const std::string label = elapsed ? fmt::format("Stop, {:.0f} s###record", elapsed->count()) : "Record###record";
  const std::string help = fmt::format(
      "Write every frame's timings to a CSV file in the current folder, {}. Right-click for a length. Key: C.",
      length ? fmt::format("for {:g} s", length->count()) : "until you stop it");
  if (button({label, help}, third, elapsed ? palette::bad : 0)) requests.add(request::ToggleRecording{});
  if (ImGui::BeginPopupContextItem("length")) {
    follow_open_list();
    if (ImGui::Selectable("Until stopped", !length)) requests.add(request::SetRecordingLength{std::nullopt});
    for (const Seconds choice : {Seconds{5}, Seconds{10}, Seconds{30}, Seconds{60}}) {
      if (ImGui::Selectable(fmt::format("For {:g} s", choice.count()).c_str(), length == choice))
        requests.add(request::SetRecordingLength{choice});
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  const Term baseline{
      "Baseline",
      "Pin the steps a second, the latency and the late frames, to see what a change does to them. Key: B."};
  if (const bool pinned = state.baseline.pinned(); button(baseline, third, pinned ? palette::accent : 0)) {
    if (pinned) {
      state.baseline.clear();
    } else {
      requests.add(request::ShowNotice{state.baseline.pin(view)});
    }
  }
  ImGui::SameLine();
  const Term timeline{"Timeline", "Show every command of the last frames on one clock. Key: T."};
  if (button(timeline, third, layout.timeline ? palette::accent : 0)) layout.timeline = !layout.timeline;
}

void report_button(const OverlayView& view, Requests& requests) {
  const std::optional<std::filesystem::path>& capture = view.recording.last_capture();
  if (!capture) return;
  const std::string help =
      fmt::format("Write the report of {} beside it, and show it in your browser. Key: O.", capture->string());
  if (button({"Open report", help}, ImGui::GetContentRegionAvail().x)) requests.add(request::OpenReport{});
}

void handoff_menu(const OverlayView& view, Requests& requests) {
  constexpr std::array<const char*, handoff_names.size()> meanings{
      "OpenCL and OpenGL import the same device memory. Nothing is copied.",
      "OpenCL borrows OpenGL's buffers, through cl_khr_gl_sharing.", "Through host memory. Works everywhere."};
  std::vector<Option> paths;
  std::string help = "How snapshots get from OpenCL to OpenGL. Each path was tried with real bytes.";
  for (const Interop::Verdict& verdict : view.interop.verdicts()) {
    const std::string reason =
        verdict.obstacle ? fmt::format("\n\nNo {}: {}.", name(verdict.path), *verdict.obstacle) : "";
    paths.push_back({std::string(name(verdict.path)), meanings.at(paths.size()) + reason, !verdict.obstacle});
    help += reason;
  }
  if (const auto chosen = menu({"Hand-off", help}, name(view.simulation.handoff().path()), paths)) {
    requests.add(request::SetHandoff{static_cast<HandoffPath>(*chosen)});
  }
}

void pacing(const OverlayView& view, Requests& requests) {
  const Pacer& pacer = view.simulation.pacer();
  if (const auto settings = pacing_controls(pacer.settings(), pacer.history(), view.shown.settings.run.speed))
    requests.add(request::SetPacing{*settings});
  handoff_menu(view, requests);
  const std::array<Option, 2> motions{
      {{"Off", "Each frame shows the newest whole step."},
       {"On", "Each frame is drawn between steps, at the simulated time of its moment on the screen."}}};
  const Term smooth{"Smooth", "Whether motion is evened out between steps. It does not change the simulation."};
  if (const auto chosen = switcher(smooth, motions, pacer.settings().smooth ? 1 : 0)) {
    requests.add(request::SetSmooth{*chosen == 1});
  }
  if (!view.vsync) return;
  const std::array<Option, 3> modes{
      {{"off", "Frames are paced by a timer, and may tear."},
       {"on", "Swaps wait for the display, and the target rate snaps to a divisor of its rate."},
       {"variable", "For G-Sync and FreeSync. Swaps wait for the display, and the target rate is not snapped."}}};
  const std::string& mode = modes.at(static_cast<std::size_t>(*view.vsync)).label;
  if (const auto chosen = menu({"Vsync", "Whether swaps wait for the display."}, mode, modes)) {
    requests.add(request::SetVsync{static_cast<Vsync>(*chosen)});
  }
}

void save_page(const OverlayView& view, Requests& requests) {
  const std::string video =
      view.video_length ? fmt::format("Stop, {:.1f} s###video", view.video_length->count()) : "Video###video";
  const std::array<Option, 2> pictures{
      {{"Screenshot", "Write a PNG of the window. H hides the panels first. Key: F12."},
       {video, "Write an MP4 of the scene through ffmpeg, with the same simulated time in every frame. Key: M."}}};
  const std::optional<std::size_t> taken =
      segments(pictures, view.video_length ? std::optional<std::size_t>(1) : std::nullopt);
  if (taken == 0U) requests.add(request::Screenshot{});
  if (taken == 1U) requests.add(request::ToggleVideo{});

  const std::array<Option, 3> buttons{
      {{"Scene##save", "Write the parameters, the camera and the look as a scene. Key: S."},
       {"Checkpoint", "Write the whole state, which --load resumes exactly. Key: K."},
       {"Particles##save", "Write the particles as PLY."}}};
  const std::optional<std::size_t> pressed =
      segments(std::span(buttons).first(view.simulation.count() > 0 ? 3 : 2), std::nullopt);
  if (pressed == 0U) requests.add(request::SaveScene{});
  if (pressed > 0U) requests.add(request::SaveState{pressed == 1U ? ".substep" : ".ply"});
  if (view.shown.field) {
    const std::array<Option, 2> formats{
        {{"Field as PNG", "Write the field that is drawn as an image, with a pixel for each cell."},
         {"Field as .npy", "Write all of its values as a NumPy array."}}};
    if (const auto format = segments(formats, std::nullopt))
      requests.add(request::SaveState{*format == 0 ? ".png" : ".npy"});
  }
  if (button({"Last 30 s of timings", "Write them as a capture and a trace, after a hitch. Key: V."},
             ImGui::GetContentRegionAvail().x))
    requests.add(request::SaveRecentTimings{});
  paragraph("Files go in the current folder. All but the timings are named after the scene.");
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

// Draws the row of tabs, and returns the open one. That is Pacing if the chosen one is Timings and there is no such
// tab.
Tab tabs(Tab& chosen, bool with_timings) {
  const std::size_t count = tab_names.size() - (with_timings ? 0 : 1);
  const Tab open = static_cast<std::size_t>(chosen) < count ? chosen : Tab::pacing;
  ImGui::Dummy({0, em(0.1F)});
  const auto title = [](std::size_t index) { return capitalised(std::string(tab_names.at(index))); };
  float spare = ImGui::GetContentRegionAvail().x;
  for (std::size_t index = 0; index < count; ++index) spare -= width_of(title(index));
  ImGui::PushStyleColor(ImGuiCol_Button, ImU32{0});
  for (std::size_t index = 0; index < count; ++index) {
    const bool lit = static_cast<Tab>(index) == open;
    if (index > 0) ImGui::SameLine(0, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, lit ? palette::text : palette::muted);
    const float width = width_of(title(index)) + std::max(std::floor(spare / static_cast<float>(count)), 0.0F);
    if (button({title(index), ""}, width)) chosen = static_cast<Tab>(index);
    ImGui::PopStyleColor();
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled({ImGui::GetItemRectMin().x, end.y - em(lit ? 0.13F : 0.07F)}, end,
                                              lit ? palette::accent : palette::line);
  }
  ImGui::PopStyleColor();
  ImGui::Dummy({0, em(0.1F)});
  return open;
}

}  // namespace

std::string why_unsupported(const std::string& scene, const DeviceInfo& device) {
  if (device.double_precision) return "";
  static std::map<std::string, sim::Precision> precisions;  // The menu asks in every frame.
  if (!precisions.contains(scene)) precisions[scene] = sim::load_scene(scene, sim::SceneFiles::kernel).precision();
  return precisions[scene] == sim::Precision::float64 ? "It needs double precision, which this device lacks." : "";
}

void draw_brief_controls(const OverlayView& view, OverlayState& state, Requests& requests) {
  title_row(state);
  scene_menus(view, requests);
  if (has_mouse_force(view.shown)) tools(state.tool);
}

void draw_controls(const OverlayView& view, OverlayState& state, Requests& requests,
                   const std::function<void()>& timings) {
  draw_brief_controls(view, state, requests);
  run_buttons(view, requests);
  measuring_buttons(view, state, requests);
  report_button(view, requests);
  const Tab open = tabs(state.layout.tab, timings != nullptr);
  ImGui::PushID("page");
  switch (open) {
    case Tab::pacing: pacing(view, requests); break;
    case Tab::physics: draw_physics(view, state.defaults, requests); break;
    case Tab::look: draw_look(view, state.defaults, requests); break;
    case Tab::save: save_page(view, requests); break;
    case Tab::timings: timings(); break;
  }
  ImGui::PopID();
}

}  // namespace substep::app
