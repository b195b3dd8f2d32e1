#include "panels/widgets.hpp"
#include "run/overlay.hpp"
#include "text/text.hpp"

#include <substep/panels.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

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
  const Term term{"Particles", "Starts the scene again with another count. "};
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

void recording(const OverlayView& view, Requests& requests) {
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
  requests.toggle_timeline = button({"Timeline", "Show every command of the last frames on one clock. Key: T."}, third,
                                    view.timeline_open ? palette::accent : 0);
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
  heading("Pacing");
  requests.settings = pacing_controls(view.world.pacer().settings(), view.world.pacer().history());
  handoff_menu(view, requests);
  if (!view.vsync) return;
  const std::array<Option, 2> modes{
      {{"off", "Frames are paced by a timer, and may tear."}, {"on", "Swaps wait for the display."}}};
  if (const auto chosen = menu({"Vsync", "Whether swaps wait for the display."}, *view.vsync ? "on" : "off", modes)) {
    requests.vsync = *chosen == 1;
  }
}

std::string label_of(const sim::ParameterSpec& spec) {
  std::string label = spec.key == "dt" ? "time step" : spec.key.substr(spec.key.rfind('.') + 1);
  std::replace(label.begin(), label.end(), '_', ' ');
  return capitalised(label);
}

// To about a hundredth of the slider, so that the value is a short one.
double rounded(double value, const sim::ParameterSpec& spec, bool logarithmic) {
  const double scale = logarithmic ? value : spec.slider_max - spec.slider_min;
  const int decimals = spec.whole ? 0 : (logarithmic ? 1 : 2) - static_cast<int>(std::floor(std::log10(scale)));
  const double tidy = parse_number(fmt::format("{:.{}f}", value, std::max(decimals, 0))).value_or(value);
  return spec.whole ? std::clamp(tidy, std::ceil(spec.min), std::floor(spec.max))
                    : std::clamp(tidy, spec.min, spec.max);
}

void sliders(const OverlayView& view, Requests& requests, bool of_look) {
  const sim::Parameters& parameters = view.world.simulation().scene().parameters;
  for (const sim::ParameterSpec& spec : parameters.all()) {
    if (!spec.live() || !parameters.applies(spec) || spec.key.starts_with("look.") != of_look) continue;
    const bool logarithmic = spec.slider_min > 0.0 && spec.slider_max > 10.0 * spec.slider_min;
    const std::string help = fmt::format("{}{}{}. On the command line: --set {}={}", spec.help,
                                         spec.unit.empty() ? "" : ", in ", spec.unit, spec.key, spec.text());
    const std::string shown = fmt::format("{:.4g} {}", spec.value, spec.unit.size() <= 10 ? spec.unit : "");
    ImGui::PushID(spec.key.c_str());
    if (const auto moved =
            slider({label_of(spec), help}, spec.value, {spec.slider_min, spec.slider_max, logarithmic}, shown)) {
      requests.adjustment = {spec.key, rounded(*moved, spec, logarithmic)};
    }
    ImGui::PopID();
  }
}

void save_buttons(Requests& requests) {
  heading("Save");
  const std::array<Option, 3> buttons{
      {{"Scene##save", "Write the parameters, the camera and the look as a scene, in the current folder. Key: S."},
       {"Checkpoint", "Write the whole state, which --load resumes exactly, in the current folder. Key: K."},
       {"Particles##save", "Write the particles as PLY, in the current folder."}}};
  const std::optional<std::size_t> pressed = segments(buttons, std::nullopt);
  requests.save_scene = pressed == 0U;
  if (pressed > 0U) requests.save_state = pressed == 1U ? ".substep" : ".ply";
}

void physics(const OverlayView& view, Requests& requests) {
  heading("Physics");
  sliders(view, requests, false);
  readout({"Step", "Steps finished since the start."},
          with_commas(view.world.simulation().overall_step(view.status.step)));
  readout({"Simulated time", "In the scene's unit of time."}, brief(view.world.simulation().time_at(view.status.step)));
  for (const sim::Diagnostic& diagnostic : view.diagnostics) {
    const bool finite = std::isfinite(diagnostic.value);
    const std::string value = diagnostic.relative ? fmt::format("{:.2g}%", 100.0 * diagnostic.value)
                                                  : fmt::format("{:.5g}", diagnostic.value);
    readout({diagnostic.label, diagnostic.help}, finite ? value : "not finite", finite ? palette::text : palette::bad);
  }
}

}  // namespace

Requests draw_controls(const OverlayView& view) {
  Requests requests;
  headline("Substep");
  tooltip("Drag the scene to orbit, and scroll to zoom. H hides the panels; Escape quits.");
  scene_menus(view, requests);
  transport(view, requests);
  recording(view, requests);
  pacing(view, requests);
  physics(view, requests);
  if (auto edit = attraction_grid(view.world.simulation().scene().parameters)) requests.adjustment = std::move(edit);
  heading("Look");
  sliders(view, requests, true);
  save_buttons(requests);
  return requests;
}

}  // namespace substep::app
