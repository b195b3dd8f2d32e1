#include "base/csv_cell.hpp"
#include "telemetry/command_totals.hpp"
#include "writers/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace substep {
namespace {

std::string cell(const std::optional<Milliseconds>& time) {
  return time ? fmt::format("{:.4f}", time->count()) : std::string();
}

std::string cell(const std::optional<std::uint64_t>& count) {
  return count ? std::to_string(*count) : std::string();
}

template <auto member>
std::string field(const FrameRecord& record) {
  return cell(record.*member);
}

std::string why_cell(const FrameRecord& record) {
  return record.why.empty() ? "" : as_cell(fmt::format("{} {}", record.why, advice(record)));
}

std::string commands_cell(const FrameRecord& record) {
  std::vector<CommandTotals> all;
  add_single_commands(all, record);
  std::string text;
  for (CommandTotals& totals : all) {
    std::replace(totals.name.begin(), totals.name.end(), '|', '/');
    text += fmt::format("{}{}: n={}", text.empty() ? "" : " | ", totals.name, totals.count);
    const auto add = [&](const char* key, double value, int digits) {
      if (value != 0.0) text += fmt::format(" {}={:.{}g}", key, value, digits);
    };
    add("bytes", totals.bytes, 16);
    add("steps", totals.steps, 6);
    add("call", totals.call.count(), 4);
    add("submit", totals.to_submit.count(), 4);
    add("start", totals.to_start.count(), 4);
    add("run", totals.run.count(), 4);
    add("untimed", totals.host_timed, 16);
    add("unsampled", totals.unsampled, 16);
    add("failed", totals.failed, 16);
  }
  return as_cell(text);
}

struct Column {
  std::string_view name;
  std::string (*cell)(const FrameRecord&);
  bool paced_only = false;
};

// A contract with users' scripts: add columns at the end, and never rename one.
constexpr std::array<Column, 31> columns{{
    {"frame", field<&FrameRecord::frame>},
    {"time_s", [](const FrameRecord& r) { return fmt::format("{:.6f}", r.time.count()); }},
    {"frame_ms", field<&FrameRecord::frame_time>},
    {"steps", field<&FrameRecord::steps>, true},
    {"budget_ms", field<&FrameRecord::budget>},
    {"sim_ms", [](const FrameRecord& r) { return r.simulation_known ? cell(r.simulation) : ""; }},
    {"queue_wait_ms", field<&FrameRecord::queue_wait>},
    {"in_flight", field<&FrameRecord::in_flight>},
    {"handoff_ms", field<&FrameRecord::handoff>},
    {"readback_wait_ms", field<&FrameRecord::readback_wait>},
    {"draw_ms", field<&FrameRecord::draw>, true},
    {"latency_ms", field<&FrameRecord::latency>},
    {"shown_step", field<&FrameRecord::shown_step>},
    {"cause", [](const FrameRecord& r) { return std::string(name(r.cause)); }},
    {"target_ms", field<&FrameRecord::period>},
    {"enqueue_ms", field<&FrameRecord::enqueue>},
    {"readback_ms", field<&FrameRecord::readback>},
    {"draw_wait_ms", field<&FrameRecord::draw_wait>, true},
    {"present_ms", [](const FrameRecord& r) { return r.paced || r.swapped ? cell(r.present) : ""; }},
    {"limit", [](const FrameRecord& r) { return std::string(name(r.limit)); }, true},
    {"clock", [](const FrameRecord& r) { return std::string(r.host_timed ? "host" : "device"); }},
    {"estimate_ms", field<&FrameRecord::estimate>},
    {"mark", [](const FrameRecord& r) { return as_cell(r.mark); }},
    {"why", why_cell},
    {"commands", commands_cell},
    {"shown_time", [](const FrameRecord& r) { return r.shown_time ? fmt::format("{:.12g}", *r.shown_time) : ""; }},
    {"animation_error_ms", field<&FrameRecord::animation_error>},
    {"display_ms", field<&FrameRecord::display_time>},
    {"to_screen_ms", field<&FrameRecord::to_screen>},
    {"wait_ms", field<&FrameRecord::wait>},
    {"held_ms", field<&FrameRecord::held>},
}};

class CaptureEncoder final : public FrameEncoder {
 public:
  std::string head(const Properties& properties) override {
    std::string text = fmt::format("# substep-capture {}\n", capture_format_version);
    for (const auto& [key, value] : properties)
      text.append(as_cell(fmt::format("# {}: {}", key, value))).push_back('\n');
    for (const Column& column : columns) text.append(column.name).push_back(',');
    text.back() = '\n';
    return text;
  }

  void append(const FrameRecord& record, std::string& text) override {
    for (const Column& column : columns) {
      text.append(record.paced || !column.paced_only ? column.cell(record) : "").push_back(',');
    }
    text.back() = '\n';
  }
};

}  // namespace

std::unique_ptr<FrameEncoder> make_capture_encoder() {
  return std::make_unique<CaptureEncoder>();
}

}  // namespace substep
