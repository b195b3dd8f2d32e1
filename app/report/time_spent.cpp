#include "report/time_spent.hpp"

#include "report/frame_sums.hpp"

#include <nlohmann/json.hpp>

namespace substep::app {
namespace {

template <auto member>
double part_ms(const TableFrame& frame) {
  return static_cast<double>(frame.*member);
}

double or_zero(float time) {
  return std::isnan(time) ? 0.0 : static_cast<double>(time);
}

// Calls on several threads can add up to more than the frame. NaN stays NaN.
double not_negative(double time) {
  return time < 0.0 ? 0.0 : time;
}

double between_frames_ms(const TableFrame& f) {
  return not_negative(f.frame_ms - static_cast<double>(f.draw_ms) - or_zero(f.draw_wait_ms) - or_zero(f.present_ms));
}

double enqueueing_ms(const TableFrame& f) {
  return not_negative(static_cast<double>(f.enqueue_ms) - or_zero(f.wait_ms));
}

double own_code_ms(const TableFrame& f) {
  return not_negative(f.frame_ms - static_cast<double>(f.enqueue_ms) - or_zero(f.held_ms) - or_zero(f.present_ms));
}

}  // namespace

const std::vector<FramePart>& frame_parts(const FrameTable& table) {
  static const std::vector<FramePart> none;
  static const std::vector<FramePart> paced{
      {"between_frames_ms", "between frames", false, between_frames_ms},
      {"draw_wait_ms", "drawing held up by steps", false, part_ms<&TableFrame::draw_wait_ms>},
      {"draw_ms", "drawing", false, part_ms<&TableFrame::draw_ms>},
      {"present_ms", "the swap", false, part_ms<&TableFrame::present_ms>},
      {"device_ms", "steps", true, part_ms<&TableFrame::sim_ms>},
      {"handoff_ms", "hand-off", true, part_ms<&TableFrame::handoff_ms>}};
  static const std::vector<FramePart> recorded{
      {"own_code_ms", "the program's own code", false, own_code_ms},
      {"enqueue_ms", "enqueueing", false, enqueueing_ms},
      {"wait_ms", "waiting for the device", false, part_ms<&TableFrame::wait_ms>},
      {"held_ms", "held back by --pace", false, part_ms<&TableFrame::held_ms>},
      {"present_ms", "the swap", false, part_ms<&TableFrame::present_ms>},
      {"device_ms", "commands", true, part_ms<&TableFrame::sim_ms>}};
  if (table.tool != "substep") return none;
  return table.recorded ? recorded : paced;
}

TimeSpent time_spent_in(const FrameTable& table, const FrameRange& frames) {
  const auto means_of = [&](const FramePart& part) {
    KnownMean all;
    KnownMean late;
    bool known = false;
    for (const TableFrame& frame : frames) {
      if (std::isnan(frame.frame_ms)) continue;
      double time = part.ms_in(frame);
      known = known || !std::isnan(time);
      // A frame with no swap spent nothing on one, but a device whose time is unknown was not idle.
      if (std::isnan(time) && part.key != "device_ms") time = 0.0;
      all.add(time);
      if (frame.late()) late.add(time);
    }
    return TimeSpent::Line{part, known ? all.value() : std::nan(""), late.value()};
  };
  const TimeSpent::Line whole = means_of({.ms_in = part_ms<&TableFrame::frame_ms>});
  TimeSpent spent{.average_frame_ms = whole.average_ms, .late_frame_ms = whole.late_ms};
  for (const FramePart& part : frame_parts(table)) {
    if (const TimeSpent::Line line = means_of(part); !std::isnan(line.average_ms)) spent.lines.push_back(line);
  }
  return spent;
}

std::vector<Row> TimeSpent::rows() const {
  if (lines.empty()) return {};
  // Rounded as a capture is, so that what is left of a subtraction does not show.
  const auto rounded = [](double time) { return std::round(time * 1e3) / 1e3; };
  std::vector<Row> rows;
  const auto add = [&](std::string label, double average, double late) {
    rows.push_back({{"ms", std::move(label)}, {"average frame", rounded(average)}, {"late frame", rounded(late)}});
  };
  add("the whole frame", average_frame_ms, late_frame_ms);
  for (const auto& [part, average, late] : lines)
    add(std::string(part.on_device ? "device, meanwhile: " : "host: ").append(part.label), average, late);
  return without_empty_columns(std::move(rows));
}

Json to_json(const TimeSpent& spent) {
  const auto frame = [&](double whole, double TimeSpent::Line::*member) {
    Json json;
    if (std::isnan(whole)) return json;
    json["frame_ms"] = whole;
    for (const TimeSpent::Line& line : spent.lines) json[std::string(line.part.key)] = line.*member;
    return json;
  };
  return {{"average_frame", frame(spent.average_frame_ms, &TimeSpent::Line::average_ms)},
          {"late_frame", frame(spent.late_frame_ms, &TimeSpent::Line::late_ms)}};
}

}  // namespace substep::app
