#include <substep/panels.hpp>

#include "panels/frame_plots.hpp"
#include "panels/recent_frames.hpp"
#include "panels/widgets.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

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

std::string rate_text(double per_second) {
  if (per_second >= 1e6) return brief(per_second / 1e6) + "M";
  return per_second >= 1e4 ? brief(per_second / 1e3) + "k" : brief(per_second);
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
  readout({"Frame time", "From one present to the next. A frame over 1.2 times the target is late, and drawn in red."},
          fmt::format("{}, {} late", in_ms(recent.mean(&FrameRecord::frame_time)), late),
          late > 0 ? palette::warning : palette::text);
  return draw_frames(frame_time_plot(bars, history.back().period, em(4.2F)), history);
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
  if (settings.pacing != Pacing::realtime || settings.paused || !frame) return;
  const double ratio = steps_per_frame(status, recent) * status.time_step * 1000.0 / *frame / settings.speed;
  const bool behind = recent.limit() != Limit::speed && ratio < 0.97;
  readout({"Achieved speed", "Simulated time that was covered, as a share of what the speed slider asks for."},
          fmt::format("{:.0f}%", 100.0 * ratio), behind ? palette::warning : palette::text);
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
  const Clicked clicked = draw_frames({.bars = bars,
                                       .top = top,
                                       .top_label = with_commas(static_cast<std::uint64_t>(top)) + " steps",
                                       .height = em(3.2F)},
                                      history);
  limit(recent.limit());

  const std::optional<double> cost = status.step_cost ? std::optional(status.step_cost->count()) : std::nullopt;
  readout({"Step cost", "The device time of one step, as estimated from recent batches."},
          cost && *cost < 0.1 ? brief(*cost * 1000.0) + " \xC2\xB5s"
          : cost              ? brief(*cost) + " ms"
                              : std::string(unknown));
  if (!status.step_cost || *status.step_cost > 3 * history.back().simulation) {
    meter({"This step", "How much of the current step is done. It runs in slices, a few in each frame."},
          fmt::format("{:.0f}%", 100.0 * status.step_progress), status.step_progress, palette::accent);
  }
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

void pipeline(const PacerStatus& status, const RecentFrames& recent) {
  readout({"Queue depth", "The most batches in the OpenCL queue at once. It stays bounded whatever the sliders say."},
          fmt::format("{:.1f} batches", recent.mean(&FrameRecord::in_flight).value_or(0.0)));
  readout({"Latency", "From enqueueing the batch that completes a step to the present that first shows it."},
          in_ms(recent.mean(&FrameRecord::latency)));
  readout({"Headroom", "Time kept free before drawing. It follows how far batches have lately overrun."},
          in_ms(status.headroom.count()));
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
  const Clicked in_steps = steps(status, history, recent);
  achieved_speed(settings, status, recent);
  heading("Each frame");
  breakdown(history, recent);
  heading("Pipeline");
  pipeline(status, recent);
  return in_times ? in_times : in_steps;
}

}  // namespace substep::panels
