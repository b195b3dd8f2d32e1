#include "report/report_verdict.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "report/command_rows.hpp"
#include "report/frame_sums.hpp"
#include "report/stretches.hpp"
#include "telemetry/frame_tally.hpp"
#include "telemetry/shared_gpu_marks.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

// Any desktop makes a frame late now and then. Late frames are strays up to this count and this share of all frames...
constexpr double stray_frames = 2.0;
constexpr double stray_frames_share = 0.01;
// ...provided that they lose no more than one stall of a busy machine, and this share of the time.
constexpr Milliseconds stray_time{250.0};
constexpr double stray_time_share = 0.02;
// In a short capture that one stall could be much of the whole, and then nothing shows that it was a stray.
constexpr double largest_stray_share = 0.15;
// With fewer frames than this after the warm-up, the warm-up is most of the evidence, and is judged too.
constexpr std::uint64_t fewest_judged_frames = 5;
// With no target, a frame stands out if it takes this many times the median.
constexpr double hitch_ratio = 2.0;
// A GPU that was shared for less of the time than this is mentioned, and is not the verdict.
constexpr double least_shared_time_share = 0.05;
// Two programs that take turns each get half of the GPU. This weighs that loss against late frames of another cause.
constexpr double share_lost_to_other_program = 0.5;

std::string_view headline_of(Cause cause) {
  switch (cause) {
    case Cause::backlog: return "More work is queued than a frame can hold";
    case Cause::start_lag: return "The driver is slow to start work on an idle device";
    case Cause::driver_outlier: return "Now and then the driver takes far longer over a command";
    case Cause::blocking_call: return "An OpenCL call holds the host up";
    case Cause::step_cost: return "The device's work takes longer than a frame";
    case Cause::handoff: return "Passing data from OpenCL to the graphics API is slow";
    case Cause::drawing: return "Drawing takes too long";
    case Cause::present: return "The swap takes too long";
    case Cause::host_descheduled: return "The system does not always let the program run";
    case Cause::flush: return "Commands are flushed too seldom or too often";
    case Cause::readback: return "Reading results back holds the host up";
    case Cause::host_work: return "The program's own code takes too long";
    case Cause::shared_gpu: return "Another program is using the GPU";
    default: return "Frames are late, and nothing that was measured says why";
  }
}

std::string percent_of(double part, double whole) {
  const double percent = whole > 0.0 ? 100.0 * part / whole : 0.0;
  return percent < 9.95 ? fmt::format("{:.2g}%", percent) : fmt::format("{:.0f}%", percent);
}

std::string count_of_late(const FrameSums& sums) {
  const std::uint64_t frames = std::max(sums.frame_ms.count(), sums.late_frames);
  return fmt::format("{} of {} frame{} {} late", sums.late_frames == 0 ? "none" : with_commas(sums.late_frames),
                     with_commas(frames), frames == 1 ? "" : "s", sums.late_frames == 1 ? "was" : "were");
}

bool only_strays(std::uint64_t late_frames, Milliseconds lost, const FrameSums& all) {
  const auto late = static_cast<double>(late_frames);
  const auto frames = static_cast<double>(all.frame_ms.count());
  return late <= stray_frames + stray_frames_share * frames && 2.0 * late < frames &&
         lost <=
             std::min<Milliseconds>(stray_time + stray_time_share * all.length(), largest_stray_share * all.length());
}

double median_frame_ms(const FrameRange& frames) {
  std::vector<double> times;
  for (const TableFrame& frame : frames) {
    if (!std::isnan(frame.frame_ms)) times.push_back(frame.frame_ms);
  }
  return percentile(std::move(times), 0.5);
}

// A frame in which kernels are compiled can outlast the warm-up, and would outweigh a real fault in all the others.
FrameRange without_slow_start(const FrameTable& table, const FrameRange& frames) {
  const auto first = std::find_if(frames.begin(), frames.end(), [](const TableFrame& f) { return f.frame_ms >= 0.0; });
  if (table.tool != "substep" || first == frames.end()) return frames;
  const Milliseconds time{first->frame_ms};
  const FrameRange rest{first + 1, frames.end()};
  const bool slow_start = Seconds{first->time_s} - time < FrameTally::warm_up && time > stray_time &&
                          FrameSums(rest).frame_ms.count() >= fewest_judged_frames &&
                          first->frame_ms > hitch_ratio * median_frame_ms(rest);
  return slow_start ? rest : frames;
}

// The sentence of the frame of median length among those that were late for `cause`. It ends in advice.
std::string typical_explanation(const FrameTable& table, const FrameRange& frames, Cause cause) {
  std::vector<const Remark*> late;
  if (const auto found = table.explanations.find(cause); found != table.explanations.end()) {
    for (const Remark& remark : found->second.kept) {
      if (remark.time_s >= frames.begin()->time_s) late.push_back(&remark);
    }
  }
  if (late.empty()) return std::string(table.advice_on(cause));
  const auto middle = late.begin() + static_cast<std::ptrdiff_t>(late.size() / 2);
  std::nth_element(late.begin(), middle, late.end(),
                   [](const Remark* a, const Remark* b) { return a->frame_ms < b->frame_ms; });
  constexpr std::string_view opening = "The frame ";
  const std::string& text = (*middle)->text;
  return text.starts_with(opening) ? "A typical one " + text.substr(opening.size()) : text;
}

ReportVerdict on_late_frames(const FrameTable& table, const FrameRange& frames, const FrameSums& sums) {
  if (sums.causes.empty()) {
    return {Cause::unknown,
            fmt::format("{} against a target of {}, and lost {}. This capture does not say why; for an OpenCL program, "
                        "`substep record` does.",
                        capitalised(count_of_late(sums)), describe_duration(Milliseconds{sums.target_ms.value()}),
                        describe_duration(sums.lost))};
  }
  const CauseTotal& leading = sums.causes.front();
  const std::string part = sums.causes.size() > 1 ? fmt::format(", {} of it for this reason",
                                                                percent_of(leading.lost.count(), sums.lost.count()))
                                                  : "";
  return {leading.cause,
          fmt::format("{}: {} and lost {}{}. {}", headline_of(leading.cause), count_of_late(sums),
                      describe_duration(sums.lost), part, typical_explanation(table, frames, leading.cause))};
}

ReportVerdict on_punctual_frames(const FrameSums& sums) {
  const std::string rate = brief(1000.0 / sums.frame_ms.value());
  if (sums.late_frames == 0)
    return {Cause::none, fmt::format("All is well: at {} fps, {}.", rate, count_of_late(sums))};
  return {Cause::none, fmt::format("All is well: at {} fps, only {}, which lost {} of the time.", rate,
                                   count_of_late(sums), percent_of(sums.lost.count(), sums.length().count()))};
}

ReportVerdict without_target(const FrameRange& frames, const FrameSums& sums) {
  const double median = median_frame_ms(frames);
  std::uint64_t hitches = 0;
  Milliseconds lost{};
  for (const TableFrame& frame : frames) {
    if (!(frame.frame_ms > hitch_ratio * median)) continue;
    ++hitches;
    lost += Milliseconds{frame.frame_ms - median};
  }
  const bool even = only_strays(hitches, lost, sums);
  return {even ? Cause::none : Cause::unknown,
          fmt::format("Frames are {}: {} of {} took over twice the median of {}{}. No target is known, so none counts "
                      "as late; --fps gives one.",
                      even ? "even" : "uneven", hitches == 0 ? "none" : with_commas(hitches),
                      with_commas(sums.frame_ms.count()), describe_duration(Milliseconds{median}),
                      even ? "" : ", and this capture does not say why")};
}

ReportVerdict without_frames(const FrameTable& table, const FrameSums& sums, Seconds length) {
  std::string sentence =
      table.recorded ? "No frames were found, so none can be late." : "No frame has a time, so none can be judged.";
  if (table.recorded && sums.sim_ms.count() > 0) {
    sentence += fmt::format(" The device was busy for {} of {}.", describe_duration(Milliseconds{sums.sim_ms.sum()}),
                            describe_duration(length));
  }
  const auto cost = [](const CommandTotals& totals) { return device_time_of(totals).value_or(Milliseconds{}); };
  const auto costliest =
      std::max_element(table.commands.begin(), table.commands.end(),
                       [&](const CommandTotals& a, const CommandTotals& b) { return cost(a) < cost(b); });
  if (table.recorded && costliest != table.commands.end() && cost(*costliest) > Milliseconds{}) {
    sentence += fmt::format(" The costliest command was '{}', with {} in all.", excerpt(costliest->name),
                            describe_duration(cost(*costliest)));
  }
  return {Cause::unknown, sentence};
}

// What sharing cost, where the capture also has frames without it and nothing else changed. Otherwise, what showed it.
std::string effect_of_sharing(const FrameTable& table, const FrameSums& shared, const FrameSums& alone) {
  const std::vector<SettingChange> changes = changes_in(table);
  const bool like_for_like = std::all_of(changes.begin(), changes.end(), [](const SettingChange& change) {
    return change.settings.size() == 1 && gpu_shared_after(change.settings.front()).has_value();
  });
  const double before = alone.steps_per_second();
  const double during = shared.steps_per_second();
  if (like_for_like && alone.length() > FrameTally::warm_up && during < before) {
    return fmt::format(" Steps fell by {}, from {} to {} a second.", percent_of(before - during, before), brief(before),
                       brief(during));
  }
  std::string effect = during > 0.0 ? fmt::format(" Steps ran at {} a second", brief(during)) : "";
  for (const Remark& mark : table.marks) {
    const std::size_t colon = mark.text.find(':');
    if (effect.empty() || gpu_shared_after(mark.text) != true || colon == std::string::npos) continue;
    return effect.append(trim(std::string_view(mark.text).substr(colon, mark.text.find('|') - colon))).append(".");
  }
  return effect.empty() ? effect : effect + ".";
}

// The Pacer answers another program with fewer steps, so this can be the verdict though no frame is late.
ReportVerdict with_sharing(ReportVerdict verdict, const FrameTable& table, const FrameRange& frames,
                           const FrameSums& sums) {
  FrameSums shared;
  FrameSums alone;
  for (const TableFrame& frame : frames) (frame.gpu_shared ? shared : alone).add(frame);
  const std::string share = percent_of(shared.length().count(), sums.length().count());
  const bool outweighed = verdict.cause != Cause::none && verdict.cause != Cause::shared_gpu && !sums.causes.empty() &&
                          sums.causes.front().lost > share_lost_to_other_program * shared.length();
  if (outweighed || shared.length() < least_shared_time_share * sums.length()) {
    verdict.sentence += fmt::format(" Another program used the GPU for {} of the time.", share);
    return verdict;
  }
  return {Cause::shared_gpu,
          fmt::format("Another program used the GPU for {} of the time, and {}.{} {}", share, count_of_late(sums),
                      effect_of_sharing(table, shared, alone), table.advice_on(Cause::shared_gpu))};
}

std::string failures_in(const FrameTable& table) {
  double failed = 0.0;
  const CommandTotals* first = nullptr;
  for (const CommandTotals& totals : table.commands) {
    if (!(totals.failed > 0.0)) continue;
    failed += totals.failed;
    if (first == nullptr) first = &totals;
  }
  if (first == nullptr) return "";
  if (failed == 1.0) return fmt::format(" One command failed: '{}'.", excerpt(first->name));
  return fmt::format(" {} commands failed, such as '{}'.", as_text({"", failed}), excerpt(first->name));
}

ReportVerdict on_frames(const FrameTable& table, const FrameRange& frames, const FrameSums& sums, Seconds length) {
  if (sums.frame_ms.count() == 0) return without_frames(table, sums, length);
  if (sums.target_ms.count() == 0 && sums.late_frames == 0) return without_target(frames, sums);
  return only_strays(sums.late_frames, sums.lost, sums) ? on_punctual_frames(sums)
                                                        : on_late_frames(table, frames, sums);
}

}  // namespace

ReportVerdict verdict_on(const FrameTable& table, const FrameRange& warm, Seconds length) {
  const FrameRange judged = FrameSums(warm).frame_ms.count() < fewest_judged_frames ? table.between(-HUGE_VAL) : warm;
  const FrameRange frames = without_slow_start(table, judged);
  const FrameSums sums(frames);
  ReportVerdict verdict = on_frames(table, frames, sums, length);
  if (sums.shared_frames > 0 && sums.length() > Milliseconds{}) verdict = with_sharing(verdict, table, frames, sums);
  if (frames.begin() != judged.begin()) {
    verdict.sentence += fmt::format(" A frame of {} at the start is left out.",
                                    describe_duration(Milliseconds{(frames.begin() - 1)->frame_ms}));
  }
  verdict.sentence += failures_in(table);
  return verdict;
}

}  // namespace substep::app
