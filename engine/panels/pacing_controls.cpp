#include <substep/panels.hpp>

#include "base/text.hpp"
#include "panels/recent_frames.hpp"
#include "panels/slider.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace substep::panels {
namespace {

// Five decades leave a drag fine enough for small counts. A larger count can be typed.
constexpr double most_dragged_steps = 100'000.0;
constexpr Travel::Scale by_ratio = Travel::Scale::logarithmic;

void pacing_mode(PacingSettings& settings) {
  const std::array<Option, 3> modes{{
      {"Fill", "Run as many steps as fit in the budget."},
      {"Real time",
       "Keep simulated time with the wall clock, times the speed. What the budget cannot cover is dropped."},
      {"Fixed", "Run the same number of steps in every frame, however long they take."},
  }};
  if (const auto chosen = segments(modes, static_cast<std::size_t>(settings.pacing))) {
    settings.pacing = static_cast<Pacing>(*chosen);
  }
}

void budget(PacingSettings& settings, const RecentFrames& recent) {
  const double period = settings.target_rate().period().count();
  const double current =
      settings.budget ? std::min(settings.budget->count(), period) : recent.mean(&FrameRecord::budget).value_or(period);
  const float toggle = em(3.0F);
  ImGui::BeginDisabled(settings.pacing == Pacing::fixed);
  const Term term{"Budget",
                  "Device time for steps in each frame. Past the automatic budget, steps compete with drawing."};
  if (const auto edit = slider(term, {.value = current,
                                      .travel = {.min = period / 200, .max = period},
                                      .accepted = {.min = 0.001, .max = period, .unit = "ms", .word = "auto"},
                                      .shown = brief(current) + " ms",
                                      .spare = toggle + ImGui::GetStyle().ItemSpacing.x})) {
    settings.budget = std::isfinite(edit->value) ? std::optional(Milliseconds{edit->value}) : std::nullopt;
  }
  ImGui::SameLine();
  if (button({"Auto", "The frame period, less drawing, hand-off and a headroom that follows the jitter."}, toggle,
             settings.budget ? 0 : palette::accent)) {
    settings.budget = settings.budget ? std::nullopt : std::optional(Milliseconds{current});
  }
  ImGui::EndDisabled();
}

void target_rate(PacingSettings& settings) {
  const Term term{"Target rate", "Frames a second to aim for. With vsync it snaps to a divisor of the display's rate."};
  const std::string shown = fmt::format("{:.4g} Hz{}", settings.target_rate().value, settings.vsync ? ", vsync" : "");
  // Below 1 Hz, the slider would be too slow to put right.
  const std::optional<SliderEdit> edit = slider(term, {.value = settings.rate.value,
                                                       .travel = {.min = 10, .max = 360, .scale = by_ratio},
                                                       .accepted = {.min = 1, .max = 10'000, .unit = "Hz"},
                                                       .shown = shown});
  if (!edit) return;
  settings.rate = Hertz{edit->dragged ? std::round(edit->value) : edit->value};
  for (const double common : {30.0, 60.0, 120.0, 144.0, 240.0}) {
    if (edit->dragged && std::abs(edit->value / common - 1.0) < 0.04) settings.rate = Hertz{common};
  }
}

void step_cap(PacingSettings& settings) {
  const bool fixed = settings.pacing == Pacing::fixed;
  const std::optional<std::uint64_t> steps = fixed ? settings.steps_per_frame.value_or(1) : settings.steps_per_frame;
  const Term term = fixed ? Term{"Steps", "The steps in every frame."}
                          : Term{"Step cap", "The most steps in a frame. At the right end there is no cap."};
  const std::optional<SliderEdit> edit =
      slider(term, {.value = steps ? static_cast<double>(*steps) : HUGE_VAL,
                    .travel = {.min = 1, .max = most_dragged_steps, .scale = by_ratio},
                    .accepted = {.min = 1, .max = 1e9, .whole = true, .unit = "per frame", .word = fixed ? "" : "none"},
                    .shown = steps ? with_commas(*steps) + " per frame" : "none"});
  if (!edit) return;
  const bool none = !std::isfinite(edit->value) || (!fixed && edit->dragged && edit->value >= most_dragged_steps);
  settings.steps_per_frame = none ? std::nullopt : std::optional(static_cast<std::uint64_t>(edit->value));
}

void speed(PacingSettings& settings, std::optional<double> own) {
  constexpr double reach = 100.0;  // Each way from the scene's own speed.
  const Term term{"Speed", "In real time, the simulated time for each second on the wall clock, in the scene's unit."};
  const Travel travel = own ? Travel{*own / reach, *own * reach, by_ratio} : Travel{0.01, 10'000, by_ratio};
  ImGui::BeginDisabled(settings.pacing != Pacing::realtime);
  if (const auto edit = slider(term, {.value = settings.speed,
                                      .travel = travel,
                                      .accepted = {.min = 1e-30, .max = 1e30, .unit = "time/s"},
                                      .own = own})) {
    settings.speed = edit->value;
  }
  ImGui::EndDisabled();
}

void loop(PacingSettings& settings) {
  const auto option = [](Loop kind, const char* help) { return Option{std::string(name(kind)), help}; };
  const std::array<Option, 4> loops{
      option(Loop::adaptive, "Substep's own: short batches, planned from measured device time, with no blocking call."),
      option(Loop::wall_clock,
             "Enqueue for a frame's time, then read. Enqueueing is nearly free, so the read waits for "
             "seconds of work. Expect the window to stall."),
      option(Loop::finish_each,
             "clFinish after every step. The device idles between steps, the host may spin, and a "
             "long step makes a long frame."),
      option(Loop::finish_batch,
             "Enqueue the whole steps that should fit, then clFinish. What is left of the budget is "
             "lost, and a long step makes a long frame."),
  };
  const Term term{"Loop", "How steps are fed to the device. The others show what goes wrong with the usual ways."};
  if (const auto chosen = menu(term, name(settings.loop), loops)) settings.loop = static_cast<Loop>(*chosen);
}

}  // namespace

std::optional<PacingSettings> pacing_controls(const PacingSettings& settings, const std::deque<FrameRecord>& history,
                                              std::optional<double> own_speed) {
  PacingSettings edited = settings;
  pacing_mode(edited);
  budget(edited, RecentFrames(history));
  target_rate(edited);
  step_cap(edited);
  speed(edited, own_speed);
  loop(edited);
  return edited == settings ? std::nullopt : std::optional(edited);
}

}  // namespace substep::panels
