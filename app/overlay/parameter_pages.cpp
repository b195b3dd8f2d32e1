// The pages of the control panel that follow from a scene's parameters.

#include "overlay/parts.hpp"
#include "panels/widgets.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

using namespace panels;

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

std::string help_of(const sim::ParameterSpec& spec) {
  return fmt::format("{}{}{}. On the command line: --set {}={}", spec.help, spec.unit.empty() ? "" : ", in ", spec.unit,
                     spec.key, spec.text());
}

// Those of "look." or of "hand.", or with no `group` all the rest.
void sliders(const sim::Parameters& parameters, std::string_view group, Requests& requests) {
  for (const sim::ParameterSpec& spec : parameters.all()) {
    const bool grouped = spec.key.starts_with("look.") || spec.key.starts_with("hand.");
    if (!spec.live() || !parameters.applies(spec) || !spec.key.starts_with(group) || grouped == group.empty()) continue;
    const bool logarithmic = spec.slider_min > 0.0 && spec.slider_max > 10.0 * spec.slider_min;
    const std::string shown = fmt::format("{:.4g} {}", spec.value, spec.unit.size() <= 10 ? spec.unit : "");
    ImGui::PushID(spec.key.c_str());
    if (const auto moved = slider({label_of(spec), help_of(spec)}, spec.value,
                                  {spec.slider_min, spec.slider_max, logarithmic}, shown)) {
      requests.adjustment = {spec.key, rounded(*moved, spec, logarithmic)};
    }
    ImGui::PopID();
  }
}

void choice(const Shown& shown, const char* key, Requests& requests) {
  const sim::ParameterSpec& spec = *shown.parameters.find(key);
  const bool any = spec.key != "look.colour";
  std::vector<Option> options;
  for (const std::string& word : spec.words) options.push_back({word, "", any});
  for (const std::size_t index : any ? std::vector<std::size_t>() : colourings_of(shown)) options[index].enabled = true;
  if (const auto chosen = menu({label_of(spec), help_of(spec)}, spec.text(), options)) {
    requests.adjustment = {spec.key, static_cast<double>(*chosen)};
  }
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
    requests.quality = *chosen > 0 ? std::optional(static_cast<render::Quality>(*chosen - 1)) : std::nullopt;
  }
}

}  // namespace

std::vector<std::size_t> colourings_of(const Shown& shown) {
  const std::vector<std::string>& words = shown.parameters.find("look.colour")->words;
  std::vector<std::size_t> known{0};
  for (const sim::Gauge& gauge : shown.appearance.gauges) {
    known.push_back(static_cast<std::size_t>(std::find(words.begin(), words.end(), gauge.word) - words.begin()));
  }
  return known;
}

void draw_look(const OverlayView& view, Requests& requests) {
  const Shown& shown = view.shown;
  choice(shown, "look.style", requests);
  choice(shown, "look.colour", requests);
  choice(shown, shown.gauge && shown.gauge->word != "species" ? "look.map" : "look.palette", requests);
  sliders(shown.parameters, "look.", requests);
  quality_menu(view.governor, requests);
  heading("Hand");
  sliders(shown.parameters, "hand.", requests);
}

void draw_physics(const OverlayView& view, Requests& requests) {
  sliders(view.shown.parameters, "", requests);
  if (auto edit = attraction_grid(view.shown)) requests.adjustment = std::move(edit);
  heading("State");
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

}  // namespace substep::app
