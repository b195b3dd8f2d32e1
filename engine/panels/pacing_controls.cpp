#include <substep/panels.hpp>

#include "panels/recent_frames.hpp"
#include "panels/widgets.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace substep::panels {
namespace {

constexpr double most_steps = 100'000.0;

// To two significant digits, which is all that a drag can mean.
double rounded(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1.0);
  return std::round(value / unit) * unit;
}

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
                  "Device time for steps in each frame. Drag to set it. Past the automatic budget, steps compete "
                  "with drawing."};
  if (const auto moved = slider(term, current, {.min = period / 200, .max = period}, brief(current) + " ms",
                                toggle + ImGui::GetStyle().ItemSpacing.x)) {
    settings.budget = Milliseconds{rounded(*moved)};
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
  if (const auto moved = slider(term, settings.rate.value, {.min = 10, .max = 360, .logarithmic = true}, shown)) {
    settings.rate = Hertz{std::round(*moved)};
    for (const double common : {30.0, 60.0, 120.0, 144.0, 240.0}) {
      if (std::abs(*moved / common - 1.0) < 0.04) settings.rate = Hertz{common};
    }
  }
}

void step_cap(PacingSettings& settings) {
  const bool fixed = settings.pacing == Pacing::fixed;
  const std::optional<std::uint64_t> steps = fixed ? settings.steps_per_frame.value_or(1) : settings.steps_per_frame;
  const Term term = fixed ? Term{"Steps", "The steps in every frame."}
                          : Term{"Step cap", "The most steps in a frame. Drag to the right end for no cap."};
  const std::string shown = steps ? with_commas(*steps) + " per frame" : "none";
  if (const auto moved = slider(term, steps ? static_cast<double>(*steps) : most_steps,
                                {.min = 1, .max = most_steps, .logarithmic = true}, shown)) {
    settings.steps_per_frame = static_cast<std::uint64_t>(std::llround(rounded(*moved)));
    if (!fixed && *moved > 0.99 * most_steps) settings.steps_per_frame.reset();
  }
}

void speed(PacingSettings& settings) {
  const Term term{"Speed", "Simulated time for each second on the wall clock, in the scene's unit of time."};
  const SliderRange range{.min = 0.01, .max = 10'000, .logarithmic = true};
  if (const auto moved = slider(term, settings.speed, range, brief(settings.speed) + " time/s")) {
    settings.speed = rounded(*moved);
  }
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

std::optional<PacingSettings> pacing_controls(const PacingSettings& settings, const std::deque<FrameRecord>& history) {
  PacingSettings edited = settings;
  pacing_mode(edited);
  budget(edited, RecentFrames(history));
  target_rate(edited);
  step_cap(edited);
  if (edited.pacing == Pacing::realtime) speed(edited);
  loop(edited);
  return edited == settings ? std::nullopt : std::optional(edited);
}

}  // namespace substep::panels
