// The pages of the control panel that follow from a scene's parameters.

#include "base/text.hpp"
#include "overlay/metric_plots.hpp"
#include "overlay/parts.hpp"
#include "panels/slider.hpp"
#include "scene/slider_range.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::app {
namespace {

using namespace panels;

std::string label_of(const sim::ParameterSpec& spec) {
  std::string label = spec.key == "dt" ? "time step" : spec.key.substr(spec.key.rfind('.') + 1);
  std::replace(label.begin(), label.end(), '_', ' ');
  return capitalised(label);
}

// A unit with its proper signs: "x" becomes the multiplication sign, and "^2" a superscript.
std::string typeset(std::string unit) {
  if (unit == "x") return "\xC3\x97";
  for (const auto& [plain, raised] : {std::pair("^2", "\xC2\xB2"), {"^3", "\xC2\xB3"}}) {
    for (std::size_t at = unit.find(plain); at != std::string::npos; at = unit.find(plain)) unit.replace(at, 2, raised);
  }
  return unit;
}

std::string help_of(const sim::ParameterSpec& spec) {
  const std::string unit = spec.unit.empty() || spec.unit == "x" ? "" : ", in " + typeset(spec.unit);
  return fmt::format("{}{}. On the command line:\n--set {}={}", spec.help, unit, spec.key, spec.text());
}

// `group` is the prefix "look.", "draw." or "hand.". An empty one takes the parameters that have none of them.
bool has_slider_in(std::string_view group, const sim::ParameterSpec& spec) {
  const bool grouped = spec.key.starts_with("look.") || spec.key.starts_with("draw.") || spec.key.starts_with("hand.");
  return spec.has_slider() && spec.key.starts_with(group) && grouped != group.empty();
}

void sliders(const sim::Parameters& parameters, std::string_view group, const SceneDefaults& defaults,
             Requests& requests) {
  for (const sim::ParameterSpec& spec : parameters.all()) {
    if (!has_slider_in(group, spec) || !parameters.applies(spec)) continue;
    const double own = defaults.of(spec);
    const sim::SliderRange range = sim::slider_range(spec, own);
    const std::string unit = typeset(spec.unit.substr(spec.unit.starts_with("1/") ? 1 : 0));  // As in "12/s".
    ImGui::PushID(spec.key.c_str());
    if (const auto edit = slider({label_of(spec), help_of(spec)},
                                 {.value = spec.value,
                                  .travel = {range.min, range.max, static_cast<Travel::Scale>(range.scale)},
                                  .accepted = {.min = spec.min, .max = spec.max, .whole = spec.whole, .unit = unit},
                                  .own = own})) {
      requests.add(request::SetParameter{spec.key, edit->value});
    }
    ImGui::PopID();
  }
}

void gravity_method(const OverlayView& view, Requests& requests) {
  const sim::ParameterSpec* spec = view.shown.parameters.find("gravity.method");
  if (spec == nullptr) return;
  const std::array<Option, 2> methods{
      {{"Direct", "Sum every pair. It is exact, and its cost grows with the square of the count."},
       {"Tree",
        "Take far bodies in groups, by a Barnes-Hut tree. It is faster for many bodies, and Theta sets its "
        "error. A handful of bodies are summed directly all the same."}}};
  const std::string help = help_of(*spec) + "\n\nThe particles go on from where they are.";
  ImGui::BeginDisabled(view.loading);
  if (const auto chosen = switcher({"Gravity", help}, methods, static_cast<std::size_t>(spec->value))) {
    requests.add(request::SwitchSolver{spec->key, spec->words.at(*chosen)});
  }
  ImGui::EndDisabled();
}

void choice(const OverlayView& view, const char* key, Requests& requests) {
  const Shown& shown = view.shown;
  const sim::ParameterSpec& spec = *shown.parameters.find(key);
  const bool any = spec.key != "look.colour";
  std::vector<Option> options;
  options.reserve(spec.words.size());
  for (const std::string& word : spec.words) options.push_back({word, "", any});
  for (const std::size_t index : any ? std::vector<std::size_t>() : colourings_of(shown)) options[index].enabled = true;
  const bool rebuilds = spec.effect == sim::Effect::rebuild;
  ImGui::BeginDisabled(rebuilds && view.loading);
  const std::optional<std::size_t> chosen = menu({label_of(spec), help_of(spec)}, spec.text(), options);
  ImGui::EndDisabled();
  if (chosen && rebuilds) requests.add(request::SwitchSolver{spec.key, spec.words.at(*chosen)});
  if (chosen && !rebuilds) requests.add(request::SetParameter{spec.key, static_cast<double>(*chosen)});
}

void field_controls(const OverlayView& view, const SceneDefaults& defaults, Requests& requests) {
  const Shown& shown = view.shown;
  if (shown.parameters.find("draw.field") == nullptr) return;
  choice(view, "draw.field", requests);
  if (!shown.field) return;
  choice(view, "draw.component", requests);
  // Particles that show a quantity have this menu already.
  if (!shown.field->is_colour && (shown.layout.count == 0 || !shown.shows_a_quantity()))
    choice(view, "look.map", requests);
  sliders(shown.parameters, "draw.", defaults, requests);
  if (shown.layout.count > 0) heading("Particles");
}

void quality_menu(const render::DetailGovernor& governor, Requests& requests) {
  const std::array<Option, 5> levels{{{"auto", "The highest, up to high, that leaves most of the frame for steps."},
                                      {"low", "Half the pixels each way at most, with no bloom or occlusion."},
                                      {"medium", "Three quarters of the pixels each way."},
                                      {"high", "Every pixel."},
                                      {"best", "Four samples a pixel. Videos use it."}}};
  const std::string now(render::name(governor.detail().quality));
  const Term term{"Quality", "What drawing costs is taken from the steps' budget."};
  if (const auto chosen = menu(term, governor.pinned() ? now : fmt::format("auto: {}", now), levels)) {
    requests.add(
        request::SetQuality{*chosen > 0 ? std::optional(static_cast<render::Quality>(*chosen - 1)) : std::nullopt});
  }
}

}  // namespace

std::vector<std::size_t> colourings_of(const Shown& shown) {
  std::vector<std::size_t> known{0};
  for (const sim::ColourScale& scale : shown.appearance.scales) {
    known.push_back(static_cast<std::size_t>(scale.colouring));
  }
  return known;
}

void draw_look(const OverlayView& view, const SceneDefaults& defaults, Requests& requests) {
  const Shown& shown = view.shown;
  field_controls(view, defaults, requests);
  if (shown.layout.count == 0) return quality_menu(view.governor, requests);
  choice(view, "look.style", requests);
  choice(view, "look.shape", requests);
  choice(view, "look.colour", requests);
  choice(view, shown.shows_a_quantity() ? "look.map" : "look.palette", requests);
  sliders(shown.parameters, "look.", defaults, requests);
  quality_menu(view.governor, requests);
  if (!has_mouse_force(shown)) return;
  heading("Mouse force");
  sliders(shown.parameters, "hand.", defaults, requests);
}

void draw_physics(const OverlayView& view, const SceneDefaults& defaults, Requests& requests) {
  std::vector<std::string> labels;
  for (const sim::ParameterSpec& spec : view.shown.parameters.all()) {
    if (has_slider_in("", spec)) labels.push_back(label_of(spec));
  }
  const LabelColumn column(labels);
  gravity_method(view, requests);
  sliders(view.shown.parameters, "", defaults, requests);
  if (auto edit = attraction_grid(view.shown)) requests.add(std::move(*edit));
  heading("State");
  readout({"Step", "Steps finished since the start."}, with_commas(view.simulation.overall_step(view.status.step)));
  readout({"Simulated time", "In the scene's unit of time."}, brief(view.simulation.time_at(view.status.step)));
  draw_metric_plots(view.metrics, view.simulation.diagnostics());
}

}  // namespace substep::app
