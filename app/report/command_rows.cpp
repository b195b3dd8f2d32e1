#include "report/command_rows.hpp"

#include "report/frame_sums.hpp"

#include <algorithm>

namespace substep::app {
namespace {

const char* device_time_key(const FrameTable& table) {
  return table.has_frame_times() ? "device_ms_per_frame" : "device_ms";
}

Row command_row(const CommandTotals& totals, const FrameTable& table, double scale_of_samples) {
  const double unknown = std::nan("");
  const auto each = [&](double sum, double count) { return sum > 0.0 && count > 0.0 ? sum / count : unknown; };
  const auto each_timed = [&](Milliseconds sum) {
    return totals.timed() > 0.0 ? sum.count() / totals.timed() : unknown;
  };
  const double per_step = each(totals.run.count(), totals.steps);
  const double in_all = device_time_of(totals).value_or(Milliseconds{unknown}).count();

  const double per_frame =
      in_all * (totals.steps > 0.0 ? scale_of_samples : 1.0) / static_cast<double>(table.frames.size());
  const bool framed = table.has_frame_times();
  return {{"command", totals.name},
          {"count", totals.count},
          {"bytes", each(totals.bytes, totals.count)},
          {"call_ms", each(totals.call.count(), totals.count)},
          {"queued_to_submit_ms", each_timed(totals.to_submit)},
          {"submit_to_start_ms", each_timed(totals.to_start)},
          {"run_ms", each_timed(totals.run)},
          {"ms_per_step", per_step},
          {device_time_key(table), framed ? per_frame : in_all},
          {"untimed", totals.host_timed},
          {"unsampled", totals.unsampled},
          {"failed", totals.failed}};
}

}  // namespace

std::optional<Milliseconds> device_time_of(const CommandTotals& totals) {
  const Milliseconds time = totals.run / totals.timed() * (totals.count - totals.failed);
  return totals.timed() > 0.0 && std::isfinite(time.count()) ? std::optional(time) : std::nullopt;
}

std::vector<Row> command_rows(const FrameTable& table) {
  // A Pacer counts only the kernels that it samples. They share the time of all steps as they share that of the
  // samples.
  KnownMean all_steps;
  for (const TableFrame& frame : table.frames) all_steps.add(frame.sim_ms);
  Milliseconds sampled{};
  for (const CommandTotals& totals : table.commands) {
    if (totals.steps > 0.0) sampled += device_time_of(totals).value_or(Milliseconds{});
  }
  const double scale = all_steps.count() > 0 ? all_steps.sum() / sampled.count() : std::nan("");
  std::vector<Row> rows;
  rows.reserve(table.commands.size());
  for (const CommandTotals& totals : table.commands) rows.push_back(command_row(totals, table, scale));
  return rows;
}

std::vector<Row> command_rows_for_people(const FrameTable& table) {
  std::vector<Row> rows = command_rows(table);
  const auto cost = [&](const Row& row) {
    return std::fmax(std::get<double>(std::ranges::find(row, device_time_key(table), &Cell::key)->value), -1.0);
  };
  std::stable_sort(rows.begin(), rows.end(), [&](const Row& a, const Row& b) { return cost(a) > cost(b); });
  for (Row& row : rows) {
    for (Cell& cell : row) {
      const bool rare = cell.key == "untimed" || cell.key == "unsampled" || cell.key == "failed";
      if (rare && std::get<double>(cell.value) == 0.0) cell.value = std::nan("");
    }
  }
  return without_empty_columns(std::move(rows));
}

}  // namespace substep::app
