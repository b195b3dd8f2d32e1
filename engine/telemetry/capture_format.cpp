#include "telemetry/capture_format.hpp"

#include <fmt/core.h>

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

struct Column {
  std::string_view name;
  std::string (*cell)(const FrameRecord&);
};

// A contract with users' scripts: add columns at the end, and never rename one.
constexpr std::array<Column, 21> columns{{
    {"frame", field<&FrameRecord::frame>},
    {"time_s", [](const FrameRecord& r) { return fmt::format("{:.6f}", r.time.count()); }},
    {"frame_ms", field<&FrameRecord::frame_time>},
    {"steps", field<&FrameRecord::steps>},
    {"budget_ms", field<&FrameRecord::budget>},
    {"sim_ms", field<&FrameRecord::simulation>},
    {"queue_wait_ms", field<&FrameRecord::queue_wait>},
    {"in_flight", field<&FrameRecord::in_flight>},
    {"handoff_ms", field<&FrameRecord::handoff>},
    {"readback_wait_ms", field<&FrameRecord::readback_wait>},
    {"draw_ms", field<&FrameRecord::draw>},
    {"latency_ms", field<&FrameRecord::latency>},
    {"shown_step", field<&FrameRecord::shown_step>},
    {"cause", [](const FrameRecord& r) { return std::string(name(r.cause)); }},
    {"target_ms", field<&FrameRecord::period>},
    {"enqueue_ms", field<&FrameRecord::enqueue>},
    {"readback_ms", field<&FrameRecord::readback>},
    {"draw_wait_ms", field<&FrameRecord::draw_wait>},
    {"present_ms", field<&FrameRecord::present>},
    {"limit", [](const FrameRecord& r) { return std::string(name(r.limit)); }},
    {"clock", [](const FrameRecord& r) { return std::string(r.host_timed ? "host" : "device"); }},
}};

// A property stays one line and one spreadsheet cell, which starts with '#' and so is never taken for a formula.
std::string as_text(std::string text) {
  const auto breaks_out = [](char c) {
    return static_cast<unsigned char>(c) < ' ' || c == ',' || c == ';' || c == '"';
  };
  std::replace_if(text.begin(), text.end(), breaks_out, ' ');
  return text;
}

template <typename Cell>
std::string line(Cell cell_of) {
  std::string text;
  for (const Column& column : columns) text.append(cell_of(column)).push_back(',');
  text.back() = '\n';
  return text;
}

}  // namespace

std::string capture_preamble(const Capture::Properties& properties) {
  std::string text = fmt::format("# substep-capture {}\n", Capture::format_version);
  for (const auto& [key, value] : properties) text += fmt::format("# {}: {}\n", as_text(key), as_text(value));
  return text + line([](const Column& column) { return column.name; });
}

std::string capture_row(const FrameRecord& record) {
  return line([&](const Column& column) { return column.cell(record); });
}

}  // namespace substep
