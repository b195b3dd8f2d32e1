#include "panels/frame_plots.hpp"

#include "base/text.hpp"
#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::panels {

double tallest(std::span<const Bar> bars) {
  double value = 0.0;
  for (const Bar& bar : bars) value = std::max(value, bar.value);
  return value;
}

std::optional<Milliseconds> time_on_show(const FrameRecord& record) {
  return record.frame_time && record.display_time ? record.display_time : record.frame_time;
}

Bar frame_time_bar(const FrameRecord& record) {
  return {.value = time_on_show(record).value_or(Milliseconds{}).count(),
          .colour = record.late() ? palette::bad : palette::good,
          .flagged = !record.mark.empty()};
}

Plot frame_time_plot(std::span<const Bar> bars, Milliseconds period, float height) {
  const double top = period.count() * std::clamp(std::ceil(tallest(bars) / period.count()), 2.0, 6.0);
  return {.bars = bars,
          .top = top,
          .top_label = fmt::format("0 to {} ms", brief(top)),
          .mark = period.count(),
          .mark_label = fmt::format("target {}", brief(period.count())),
          .height = height};
}

std::string in_units(Milliseconds time) {
  return std::abs(time.count()) < 0.1 ? brief(time.count() * 1000.0) + " \xC2\xB5s" : brief(time.count()) + " ms";
}

std::string rate_text(double per_second) {
  if (per_second >= 1e6) return brief(per_second / 1e6) + "M";
  return per_second >= 1e4 ? brief(per_second / 1e3) + "k" : brief(per_second);
}

std::string describe(const FrameRecord& record) {
  std::string lines = fmt::format("Frame {}", with_commas(record.frame));
  if (const auto time = time_on_show(record)) lines += fmt::format(", {}", in_units(*time));
  if (record.paced) lines += fmt::format(", {} step{}", with_commas(record.steps), record.steps == 1 ? "" : "s");
  if (record.animation_error) lines += fmt::format("\nAnimation error: {:+.2f} ms", record.animation_error->count());
  if (!record.mark.empty()) lines += fmt::format("\nChanged: {}", record.mark);
  if (record.late()) lines += fmt::format("\nLate: {}. {} {}", name(record.cause), record.why, advice(record));
  return lines;
}

std::optional<std::uint64_t> draw_frames(const Plot& plot, const History& history) {
  std::optional<std::size_t> hovered = draw(plot);
  if (!hovered) return std::nullopt;
  // A spike is a pixel or two wide, so one near the mouse is taken to be meant.
  const std::size_t first = history.size() - plot.bars.size();
  const std::size_t reach = plot.capacity / 50;
  for (std::size_t index = *hovered - std::min(*hovered, reach), end = std::min(*hovered + reach + 1, plot.bars.size());
       index < end; ++index) {
    if (history[first + index].late() && plot.bars[index].value > plot.bars[*hovered].value) hovered = index;
  }
  const FrameRecord& record = history[first + *hovered];
  tooltip(describe(record) + "\n\nClick to open it in the timeline.");
  return ImGui::IsItemClicked() ? std::optional(record.frame) : std::nullopt;
}

}  // namespace substep::panels
