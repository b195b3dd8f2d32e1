#include <substep/panels.hpp>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "panels/frame_plots.hpp"
#include "panels/recent_frames.hpp"
#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::panels {
namespace {

using Clicked = std::optional<std::uint64_t>;

constexpr std::string_view unknown = "-";

std::string in_ms(const std::optional<double>& time) {
  if (!time) return std::string(unknown);
  return *time >= 100.0 ? brief(*time) + " ms" : fmt::format("{:.2f} ms", *time);
}

void figure(const std::string& value, Term term) {
  ImGui::BeginGroup();
  headline(value);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.4F));
  text(term.label, palette::muted);
  ImGui::EndGroup();
  tooltip(term.help);
}

// Steps that span many frames are too rare to count, so their rate comes from their cost.
double steps_per_frame(const PacerStatus& status, const RecentFrames& recent) {
  const double simulation = recent.mean(&FrameRecord::simulation).value_or(0.0);
  if (status.step_cost && status.step_cost->count() > 2 * simulation) return simulation / status.step_cost->count();
  return recent.mean(&FrameRecord::steps).value_or(0.0);
}

void headlines(const PacerStatus& status, const RecentFrames& recent) {
  const std::optional<double> frame = recent.mean(&FrameRecord::frame_time);
  const float left = ImGui::GetCursorPosX();
  const float width = ImGui::GetContentRegionAvail().x;
  figure(frame ? brief(1000.0 / *frame) : std::string(unknown), {"frames/s", "Frames presented each second."});
  ImGui::SameLine(left + width / 2);
  figure(frame ? rate_text(steps_per_frame(status, recent) * 1000.0 / *frame) : std::string(unknown),
         {"steps/s", "Simulation steps finished on the device each second."});
}

Clicked frame_times(const History& history, const RecentFrames& recent) {
  const std::vector<Bar> bars = bars_of(history, Plot().capacity, frame_time_bar);
  const auto late = std::count_if(bars.begin(), bars.end(), [](const Bar& bar) { return bar.colour == palette::bad; });
  const std::optional<double> on_screen = recent.mean(&FrameRecord::display_time);
  readout({"Frame time",
           "From one frame to the next: on the screen where the display's refreshes are known, and otherwise from "
           "present to present. A frame over 1.2 times the target is late, and drawn in red."},
          fmt::format("{} late, {}", late, in_ms(on_screen ? on_screen : recent.mean(&FrameRecord::frame_time))),
          late > 0 ? palette::warning : palette::text);
  return draw_frames(frame_time_plot(bars, history.back().period, em(3.6F)), history);
}

Clicked animation_errors(const History& history) {
  constexpr double unseen = 1.0;  // In ms. Smaller errors are taken to be invisible.
  std::vector<double> sizes;
  for (std::size_t index = history.size() - std::min(history.size(), Plot().capacity); index < history.size();
       ++index) {
    if (const auto& error = history[index].animation_error) sizes.push_back(std::abs(error->count()));
  }
  const std::optional<double> p99 = sizes.empty() ? std::nullopt : std::optional(percentile(sizes, 0.99));
  readout(
      {"Animation error",
       "How much further the picture moved than its time on the screen calls for, which the eye sees as judder. "
       "Bars below the line moved too little. The figure is the 99th percentile of its size, over the frames shown."},
      p99 ? "p99 " + in_ms(p99) : std::string(unknown), p99 > unseen ? palette::warning : palette::text);

  double top = 2 * unseen;
  const std::vector<Bar> bars = bars_of(history, Plot().capacity, [&](const FrameRecord& record) {
    const double error = record.animation_error.value_or(Milliseconds{}).count();
    top = std::max(top, std::exp2(std::ceil(std::log2(std::max(std::abs(error), unseen)))));
    return Bar{.value = error,
               .colour = std::abs(error) > unseen ? palette::warning : palette::good,
               .missing = !record.animation_error};
  });
  return draw_frames(
      {.bars = bars, .top = top, .bottom = -top, .top_label = fmt::format("\xC2\xB1{:g} ms", top), .height = em(2.8F)},
      history);
}

void last_late_frame(const History& history) {
  const auto late =
      std::find_if(history.rbegin(), history.rend(), [](const FrameRecord& record) { return record.late(); });
  if (late == history.rend()) {
    readout({"Last late frame", "The cause of the most recent late frame. Click a bar above to open any frame."},
            "none");
  } else {
    readout({"Last late frame", describe(*late)}, name(late->cause), palette::warning);
  }
}

void limit(Limit current) {
  constexpr std::array<std::string_view, 5> meanings{
      "Budget: the steps use all the device time that they are given.",
      "Cap: the step cap, or the fixed count, is reached first.",
      "Speed: simulated time has caught up with the wall clock.",
      "Drawing: it takes over half of the frame, and the budget is what is left.", "Paused: no steps are asked for."};
  const std::string help =
      fmt::format("What keeps a frame from getting more steps.\n\n{}", meanings.at(static_cast<std::size_t>(current)));
  readout({"Limited by", help}, name(current), current == Limit::drawing ? palette::warning : palette::accent);
}

void achieved_speed(const PacingSettings& settings, const PacerStatus& status, const RecentFrames& recent) {
  const std::optional<double> frame = recent.mean(&FrameRecord::frame_time);
  const Term term{"Achieved speed",
                  "The simulated time that is covered in a second. In real time, it is a share of what the speed "
                  "slider asks for."};
  if (settings.paused || !frame) return readout(term, unknown);
  const double speed = steps_per_frame(status, recent) * status.time_step * 1000.0 / *frame;
  if (settings.pacing != Pacing::realtime) return readout(term, fmt::format("{} time/s", rate_text(speed)));
  const bool behind = recent.limit() != Limit::speed && speed < 0.97 * settings.speed;
  readout(term, fmt::format("{:.0f}%", 100.0 * speed / settings.speed), behind ? palette::warning : palette::text);
}

// One row whether or not steps are sliced, so that the rows below stay put.
void step_cost(const PacerStatus& status, const RecentFrames& recent) {
  const Term term{"Step cost",
                  "The device time of one step, as estimated from recent batches. A step that spans frames runs in "
                  "slices, and a bar then shows how much of it is done."};
  const std::string cost = status.step_cost ? in_units(*status.step_cost) : std::string(unknown);
  const bool sliced = status.step_cost
                          ? status.step_cost->count() > 3 * recent.mean(&FrameRecord::simulation).value_or(0.0)
                          : status.step_progress > 0.0;
  if (sliced && recent.limit() != Limit::paused) return meter(term, cost, status.step_progress, palette::accent);
  readout(term, cost);
}

Clicked steps(const PacerStatus& status, const History& history, const RecentFrames& recent) {
  readout(
      {"Steps per frame", "Steps finished between one frame and the next. Below 1, a step is sliced across frames."},
      brief(steps_per_frame(status, recent)));
  const std::vector<Bar> bars = bars_of(history, Plot().capacity, [](const FrameRecord& record) {
    return Bar{.value = static_cast<double>(record.steps)};
  });
  const double unit = std::pow(10.0, std::floor(std::log10(std::max(tallest(bars), 1.0))));
  const double top = std::max(unit * std::ceil(1.6 * tallest(bars) / unit), 2.0);
  const Clicked clicked =
      draw_frames({.bars = bars,
                   .top = top,
                   .top_label = fmt::format("0 to {}", with_commas(static_cast<std::uint64_t>(top))),
                   .height = em(2.8F)},
                  history);
  limit(recent.limit());
  step_cost(status, recent);
  return clicked;
}

void breakdown(const History& history, const RecentFrames& recent) {
  const auto row = [&](Term term, auto member, ImU32 colour) {
    const std::optional<double> time = recent.mean(member);
    meter(term, in_ms(time), time.value_or(0.0) / history.back().period.count(), colour);
  };
  row({"Enqueue", "Host time inside OpenCL's enqueue and flush calls, on the submit thread."}, &FrameRecord::enqueue,
      palette::muted);
  row({"Queue wait",
       "The longest that a batch sat in the queue. About one batch is healthy: it keeps the device busy."},
      &FrameRecord::queue_wait, palette::muted);
  row({"Simulation", "Device time spent on steps. The budget governs this."}, &FrameRecord::simulation,
      palette::accent);
  row({"Hand-off", "Device and host time to pack a snapshot and pass it to OpenGL."}, &FrameRecord::handoff,
      palette::good);
  row({"Readback wait",
       "How long a read of results queued behind earlier work. A blocking read is charged for all of it."},
      &FrameRecord::readback_wait, palette::muted);
  row({"Transfer", "The time that the read itself took to move its bytes."}, &FrameRecord::readback, palette::good);
  row({"Draw", "From the start of the frame until the device has finished drawing it."}, &FrameRecord::draw,
      palette::drawing);
  row({"Present", "Time inside the swap, with any wait for vsync. Steps run meanwhile."}, &FrameRecord::present,
      palette::drawing);
}

void display_sync(const PacerStatus& status) {
  constexpr std::array<Term, 5> states{
      {{"vsync off", "Frames keep to a timer."},
       {"seeking", "Vsync is on, and the display's refreshes have not been found yet."},
       {"locked", "Frames keep to the display's own period and phase, at this measured rate."},
       {"variable", "The display refreshes when a frame arrives (G-Sync, FreeSync), so frames keep to a timer."},
       {"ignores vsync", "Vsync is on, but swaps wait for nothing, so frames keep to a timer. They may tear."}}};
  const Term state = states.at(static_cast<std::size_t>(status.sync));
  const bool locked = status.sync == DisplaySync::locked;
  readout({"Display", state.help},
          locked && status.refresh_rate ? fmt::format("locked, {:.2f} Hz", status.refresh_rate->value)
                                        : std::string(state.label),
          locked                               ? palette::good
          : status.sync == DisplaySync::absent ? palette::warning
                                               : palette::text);
}

void pipeline(const PacerStatus& status, const RecentFrames& recent) {
  readout({"Queue depth", "The most batches in the OpenCL queue at once. It stays bounded whatever the sliders say."},
          fmt::format("{:.1f} batches", recent.mean(&FrameRecord::in_flight).value_or(0.0)));
  readout({"Headroom", "Time kept free before drawing. It follows how far batches have lately overrun."},
          in_ms(status.headroom.count()));
  readout({"Latency",
           "From enqueueing the batch that completes a step until it is first shown: to the screen where the "
           "display's refreshes are known, and otherwise to the present."},
          in_ms(recent.mean(&FrameRecord::latency)));
  readout({"Swap to screen", "From the call of the swap to the refresh that shows it, where the refreshes are known."},
          in_ms(recent.mean(&FrameRecord::to_screen)));
  display_sync(status);
  if (status.host_timed) {
    readout({"Clock", "The driver's timestamps are missing or wrong, so batches are timed by polling on the host."},
            "host", palette::warning);
  }
}

}  // namespace

Clicked brief_timings(const PacerStatus& status, const History& history) {
  if (history.empty()) {
    text("Waiting for the first frame", palette::muted);
    return std::nullopt;
  }
  const RecentFrames recent(history);
  headlines(status, recent);
  ImGui::Spacing();
  return frame_times(history, recent);
}

Clicked timings(const PacingSettings& settings, const PacerStatus& status, const History& history) {
  const Clicked in_times = brief_timings(status, history);
  if (history.empty()) return std::nullopt;
  const RecentFrames recent(history);
  last_late_frame(history);
  const Clicked in_errors = animation_errors(history);
  const Clicked in_steps = steps(status, history, recent);
  achieved_speed(settings, status, recent);
  heading("Each frame");
  breakdown(history, recent);
  heading("Pipeline");
  pipeline(status, recent);
  return in_times ? in_times : in_errors ? in_errors : in_steps;
}

}  // namespace substep::panels
