#include "panels/timeline_pages.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "panels/widgets.hpp"
#include "telemetry/command_totals.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace substep::panels {

void frame_page(const History& history, std::optional<std::uint64_t> selected) {
  const auto record = std::find_if(history.rbegin(), history.rend(),
                                   [&](const FrameRecord& r) { return selected ? r.frame == selected : r.late(); });
  if (record == history.rend()) {
    paragraph(fmt::format("None of the last {} frames was late. Click any frame above to open it.", history.size()));
    return;
  }
  paragraph(describe(*record), record->late() ? palette::warning : palette::text);
  if (!record->paced) return;
  paragraph(fmt::format("Steps {}{}, drawing {}, swap {}.", in_units(record->simulation),
                        record->estimate ? fmt::format(" (estimated {})", in_units(*record->estimate)) : "",
                        in_units(record->draw), in_units(record->present)));
}

void kernels_page(const History& history) {
  std::vector<CommandTotals> all;
  for (const FrameRecord& record : history) add_single_commands(all, record);
  if (all.empty()) return paragraph("No single command has been timed yet.");
  constexpr std::array<Term, 6> headings{
      {{"Command", "A kernel that the workload lets the Pacer sample, a read, or a recorded command."},
       {"Timed", "How many times it was timed in the frames above."},
       {"Waits", "From queued to started, on average."},
       {"Runs", "From started to ended, on average."},
       {"Per step", "Its device time for one whole step. A launch may be a slice of a step, or many steps."},
       {"Bytes", "Moved each time, on average."}}};
  if (!ImGui::BeginTable("kernels", headings.size())) return;
  for (const Term& term : headings) {
    ImGui::TableNextColumn();
    text(term.label, palette::muted);
    tooltip(term.help);
  }
  for (const CommandTotals& totals : all) {
    const double timed = totals.timed();
    const auto each = [](Milliseconds time, double count) { return count > 0.0 ? in_units(time / count) : ""; };
    for (const std::string& value :
         {totals.name, with_commas(static_cast<std::uint64_t>(timed)), each(totals.to_submit + totals.to_start, timed),
          each(totals.run, timed), each(totals.run, totals.steps),
          totals.bytes > 0.0 ? brief(totals.bytes / totals.count) : ""}) {
      ImGui::TableNextColumn();
      text(value);
    }
  }
  ImGui::EndTable();
}

void histogram_page(const History& history, float height) {
  // A few pixels each, in a timeline of the usual width.
  constexpr std::size_t bins = 90;
  std::vector<double> times;
  for (const FrameRecord& record : history) {
    if (const auto time = time_on_show(record)) times.push_back(time->count());
  }
  if (times.empty()) return paragraph("No frame has been timed yet.");
  const double period = history.back().period.count();
  const double width = 3 * period / bins;
  std::vector<Bar> bars(bins);
  for (const double time : times) ++bars[std::min(static_cast<std::size_t>(time / width), bins - 1)].value;
  const std::vector<Bar> counts = bars;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    // A square root keeps one late frame visible beside hundreds on time.
    const bool late = (static_cast<double>(bin) + 0.5) * width > 1.2 * period;
    bars[bin] = {.value = std::sqrt(bars[bin].value),
                 .colour = bars[bin].value == 0 ? palette::line
                           : late               ? palette::bad
                                                : palette::good};
  }
  const auto at = [&](double fraction) { return in_units(Milliseconds{percentile(times, fraction)}); };
  readout({"Frame times",
           "Of the frames above. The bars run from 0 to three periods, and the last holds all longer frames."},
          fmt::format("median {}, p90 {}, p99 {}, longest {}", at(0.5), at(0.9), at(0.99), at(1.0)));
  const auto hovered = draw({.bars = bars,
                             .top = 1.1 * tallest(bars),
                             .top_label = fmt::format("0 to {} ms", brief(3 * period)),
                             .height = height - em(1.5F),
                             .capacity = bins});
  if (!hovered) return;
  tooltip(fmt::format("{} frames from {} ms", counts[*hovered].value, brief(width * static_cast<double>(*hovered))));
}

std::optional<std::uint64_t> estimate_page(const History& history, float height) {
  std::vector<double> errors;
  const std::vector<Bar> bars = bars_of(history, Plot().capacity, [&](const FrameRecord& record) {
    if (record.estimate) errors.push_back(100.0 * std::abs(record.simulation / *record.estimate - 1.0));
    return Bar{.value = record.simulation.count(),
               .tick = record.estimate ? std::optional(record.estimate->count()) : std::nullopt};
  });
  readout({"Device time and its estimate",
           "Bars are what each frame's steps took. White marks are what the controller expected."},
          errors.empty()
              ? "no estimates"
              : fmt::format("error: median {:.1f}%, p99 {:.1f}%", percentile(errors, 0.5), percentile(errors, 0.99)));
  const double top = std::max(1.4 * tallest(bars), 1e-3);
  return draw_frames({.bars = bars, .top = top, .top_label = brief(top) + " ms", .height = height - em(1.5F)}, history);
}

}  // namespace substep::panels
