#include "report/frame_table.hpp"

#include "telemetry/shared_gpu_marks.hpp"

#include <algorithm>

namespace substep::app {
namespace {

// The first Recorders gave the Pacer's advice, which names options that a recorded program does not have.
void replace_pacers_advice(std::vector<Remark>& remarks) {
  for (Remark& remark : remarks) {
    const std::string_view for_pacer = advice(remark.cause);
    if (!remark.text.ends_with(for_pacer)) continue;
    remark.text.replace(remark.text.size() - for_pacer.size(), for_pacer.size(), advice_for_program(remark.cause));
  }
}

void flag_shared_frames(FrameTable& table) {
  const auto says = [](const Remark& mark) { return gpu_shared_after(mark.text).has_value(); };
  auto next = std::find_if(table.marks.begin(), table.marks.end(), says);
  // Saved timings have their properties from the end, so the first mark is the better witness of how they began.
  bool shared = next != table.marks.end() ? gpu_shared_after(next->text) == false
                                          : table.property(gpu_shared_property).has_value();
  for (TableFrame& frame : table.frames) {
    for (; next != table.marks.end() && next->time_s <= frame.time_s; ++next)
      shared = gpu_shared_after(next->text).value_or(shared);
    frame.gpu_shared = shared;
  }
}

}  // namespace

void Explanations::add(const TableFrame& frame, std::string_view why) {
  constexpr std::size_t longest_sentence = 1000;  // In bytes. Substep's own are a third of that.
  if (seen++ % stride != 0) return;
  kept.push_back({frame.time_s, frame.frame_ms, frame.cause, std::string(why.substr(0, longest_sentence))});
  if (kept.size() <= most_kept) return;
  for (std::size_t index = 2; index < kept.size(); index += 2) kept[index / 2] = std::move(kept[index]);
  kept.resize((kept.size() + 1) / 2);
  stride *= 2;
}

void FrameTable::finish_own_capture() {
  std::stable_sort(marks.begin(), marks.end(), [](const Remark& a, const Remark& b) { return a.time_s < b.time_s; });
  flag_shared_frames(*this);
  const auto paced = [](const TableFrame& frame) { return !std::isnan(frame.steps) || !std::isnan(frame.draw_ms); };
  recorded = tool == "substep" && std::none_of(frames.begin(), frames.end(), paced);
  if (!recorded) return;
  replace_pacers_advice(longest);
  for (auto& [cause, sentences] : explanations) replace_pacers_advice(sentences.kept);
}

FrameRange FrameTable::between(double from_s, double to_s) const {
  const auto after = [&](double moment) {
    return std::partition_point(frames.begin(), frames.end(), [&](const TableFrame& f) { return f.time_s <= moment; });
  };
  return {after(from_s), after(std::max(from_s, to_s))};
}

void FrameTable::keep_if_long(const TableFrame& frame, std::string_view why) {
  constexpr std::size_t kept = 10;  // A report lists no more, since nobody would read them.
  if (std::isnan(frame.frame_ms) || (longest.size() == kept && frame.frame_ms <= longest.back().frame_ms)) return;
  const auto place =
      std::find_if(longest.begin(), longest.end(), [&](const Remark& r) { return r.frame_ms < frame.frame_ms; });
  longest.insert(place, {frame.time_s, frame.frame_ms, frame.cause, std::string(why)});
  if (longest.size() > kept) longest.pop_back();
}

}  // namespace substep::app
