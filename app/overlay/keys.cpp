// Every key: what it does, and its line on the help sheet.

#include "overlay/parts.hpp"
#include "panels/widgets.hpp"

#include <algorithm>
#include <utility>

namespace substep::app {
namespace {

using render::Key;

struct Pressed {
  Key key;
  const OverlayView& view;
  OverlayState& state;
  Requests& requests;
};

struct Binding {
  const char* label;
  const char* meaning;  ///< Null for a heading.
  std::vector<Key> keys;
  void (*act)(const Pressed&) = nullptr;
};

template <typename Kind>
void ask(const Pressed& pressed) {
  pressed.requests.add(Kind{});
}

// Two presses within one frame come to nothing.
template <typename Kind>
void toggle(const Pressed& pressed) {
  if (!pressed.requests.remove<Kind>()) pressed.requests.add(Kind{});
}

// It passes over the scenes that the device cannot run, and goes on from one that has failed to load.
void neighbouring_scene(const Pressed& pressed) {
  if (pressed.view.loading || pressed.requests.find<request::Open>() != nullptr) return;
  const std::vector<std::string> names = sim::built_in_scenes();
  std::string& paged_to = pressed.state.paged_to;
  const std::string from = paged_to.empty() ? pressed.view.simulation.scene().name : paged_to;
  const bool onwards = pressed.key == Key::page_down;
  auto at = static_cast<std::size_t>(std::find(names.begin(), names.end(), from) - names.begin());
  if (at == names.size() && onwards) --at;  // The user's own scene stands before the first.
  paged_to.clear();
  for (std::size_t tried = 0; tried < names.size() && paged_to.empty(); ++tried) {
    at = (at + (onwards ? 1 : names.size() - 1)) % names.size();
    if (why_unsupported(names[at], pressed.view.interop.compute().device()).empty()) paged_to = names[at];
  }
  if (!paged_to.empty()) pressed.requests.add(request::Open{paged_to});
}

void next_colouring(const Pressed& pressed) {
  const std::vector<std::size_t> known = colourings_of(pressed.view.shown);
  const auto next = std::upper_bound(known.begin(), known.end(),
                                     static_cast<std::size_t>(pressed.view.shown.settings.look.colouring));
  pressed.requests.add(request::SetParameter{"look.colour", next == known.end() ? 0.0 : static_cast<double>(*next)});
}

void toggle_particles(const Pressed& pressed) {
  const Shown& shown = pressed.view.shown;
  const render::Style whole =
      shown.appearance.trait == snapshot::Trait::spray ? render::Style::water : render::Style::stars;
  const bool spheres = shown.settings.look.style == sim::Style::spheres;
  pressed.requests.add(
      request::SetParameter{"look.style", static_cast<double>(spheres ? whole : render::Style::spheres)});
}

void close_or_quit(const Pressed& pressed) {
  if (std::exchange(pressed.state.help, false)) return;
  if (!pressed.state.selection.particle()) pressed.requests.add(request::Quit{});
  pressed.state.selection.select(std::nullopt);
}

// In the two columns of the sheet.
const std::array<std::vector<Binding>, 2>& bindings() {
  using P = const Pressed&;
  static const std::array<std::vector<Binding>, 2> columns{{
      {{"Camera", nullptr},
       {"Drag", "Orbit, or pan a field"},
       {"Shift + drag", "Pan, as does the middle button"},
       {"Scroll", "Zoom on the cursor"},
       {"F", "Frame everything", {Key{'F'}}, ask<request::FrameAll>},
       {"Click", "Show a particle's values"},
       {"G", "Follow that particle", {Key{'G'}}, [](P p) { p.state.selection.toggle_following(); }},
       {"F11", "Full screen", {Key::f11}, toggle<request::ToggleFullScreen>},
       {"Mouse force", nullptr},
       {"Right-drag", "Apply the mouse force"},
       {"1  2  3",
        "It pushes, pulls or stirs",
        {Key{'1'}, Key{'2'}, Key{'3'}},
        [](P p) { p.state.tool = static_cast<sim::Tool>(static_cast<int>(p.key) - '1'); }},
       {"Drag a solid", "Move it; with Ctrl, up and down"},
       {"Run", nullptr},
       {"Space", "Pause or resume", {Key{' '}}, toggle<request::TogglePause>},
       {"Full stop", "One step", {Key{'.'}}, ask<request::Step>},
       {"R", "Reset", {Key{'R'}}, ask<request::Reset>},
       {"Page up, down", "Another scene", {Key::page_up, Key::page_down}, neighbouring_scene},
       {"Escape", "Close what is open, or else quit", {Key::escape}, close_or_quit}},
      {{"Tune", nullptr},
       {"Click", "Type a slider's value"},
       {"Right-click", "Return it to the scene's own"},
       {"B",
        "Pin a baseline to compare with",
        {Key{'B'}},
        [](P p) { p.requests.add(request::ShowNotice{p.state.baseline.pin(p.view)}); }},
       {"Show", nullptr},
       {"P", "The particles, as spheres", {Key{'P'}}, toggle_particles},
       {"L", "Colour by the next quantity", {Key{'L'}}, next_colouring},
       {"Tab",
        "Compact or full panels",
        {Key::tab},
        [](P p) { p.state.layout.compact = p.state.layout.compact != std::exchange(p.state.visible, true); }},
       {"H", "Hide the panels", {Key{'H'}}, [](P p) { p.state.visible = !p.state.visible; }},
       {"T", "Timeline", {Key{'T'}}, [](P p) { p.state.layout.timeline = !p.state.layout.timeline; }},
       {"F1 or ?", "This sheet", {Key::f1, Key{'/'}}, [](P p) { p.state.help = !p.state.help; }},
       {"Save, in the current folder", nullptr},
       {"F12 or I", "A screenshot", {Key::f12, Key{'I'}}, ask<request::Screenshot>},
       {"M", "Start or end a video", {Key{'M'}}, toggle<request::ToggleVideo>},
       {"S", "The scene", {Key{'S'}}, ask<request::SaveScene>},
       {"K", "A checkpoint", {Key{'K'}}, [](P p) { p.requests.add(request::SaveState{".substep"}); }},
       {"C", "Start or end a capture of timings", {Key{'C'}}, toggle<request::ToggleRecording>},
       {"V", "The last 30 s of timings", {Key{'V'}}, ask<request::SaveRecentTimings>},
       {"O", "Open the last capture's report", {Key{'O'}}, ask<request::OpenReport>}},
  }};
  return columns;
}

}  // namespace

void obey_key(Key key, const OverlayView& view, OverlayState& state, Requests& requests) {
  if (panels::keyboard_held() && key != Key::f11 && key != Key::f12) return;  // Those two type nothing.
  for (const std::vector<Binding>& column : bindings()) {
    for (const Binding& binding : column) {
      if (std::count(binding.keys.begin(), binding.keys.end(), key) > 0) binding.act({key, view, state, requests});
    }
  }
}

void draw_help() {
  using namespace panels;
  headline("Mouse and keys");
  for (const std::vector<Binding>& column : bindings()) {
    if (&column != bindings().data()) ImGui::SameLine(0, em(2));
    ImGui::BeginGroup();
    for (const Binding& binding : column) {
      if (binding.meaning == nullptr) ImGui::Spacing();
      text(binding.label, binding.meaning == nullptr ? palette::muted : palette::accent);
      if (binding.meaning == nullptr) continue;
      ImGui::SameLine(em(&column == bindings().data() ? 7.0F : 5.5F));
      text(binding.meaning);
    }
    ImGui::EndGroup();
  }
}

}  // namespace substep::app
