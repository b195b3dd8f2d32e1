#include "common/metric_log.hpp"

#include "io/table_text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace substep::app {
namespace {

const LogRow::Cell* cell_in(const LogRow& row, const std::string& column) {
  const auto found = std::ranges::find(row.cells, column, &LogRow::Cell::column);
  return found != row.cells.end() ? &*found : nullptr;
}

std::string log_line(const LogRow& row, const std::vector<std::string>& columns) {
  // A product of doubles has noise in its last digits: three steps of 0.1 should read 0.3.
  std::string line = fmt::format("{},{:.15g}", row.step, row.time);
  for (const std::string& column : columns) {
    const LogRow::Cell* cell = cell_in(row, column);
    line += cell != nullptr ? fmt::format(",{}", cell->value) : ",";
  }
  return line + '\n';
}

}  // namespace

LogRow log_row(const sim::Simulation& simulation, const sim::Measurement& measurement) {
  LogRow row{.scene = simulation.scene().name,
             .step = simulation.overall_step(measurement.step),
             .time = simulation.time_at(measurement.step)};
  for (const sim::Diagnostic& figure : measurement.diagnostics) row.cells.push_back({figure.key, figure.value});
  for (const sim::Diagnostic& metric : measurement.metrics) {
    // Gravity's own are taken even in the steps that lack them, or a column would change its meaning.
    const bool of_gravity = simulation.scene().solver == "gravity" &&
                            (metric.key == "energy" || metric.key == "energy_drift" || metric.key == "momentum_drift");
    const bool taken = of_gravity || cell_in(row, metric.key) != nullptr;
    row.cells.push_back({taken ? "metrics." + metric.key : metric.key, metric.value});
  }
  return row;
}

sim::Measurement measurement_at_rest(const sim::Simulation& simulation) {
  std::optional<sim::Measurement> latest = simulation.latest_measurement();
  return latest && latest->step == simulation.step() ? std::move(*latest) : simulation.measure();
}

std::optional<std::uint64_t> LogSchedule::next_stop(const sim::Simulation& simulation) const {
  if (!logged_) return 0;
  if (!every_) return std::nullopt;
  const std::uint64_t next = (*logged_ / *every_ + 1) * *every_;
  return next - std::min(next, simulation.overall_step(0));
}

std::vector<std::string> MetricLog::add(LogRow row) {
  if (!waiting_.empty() && waiting_.front().scene != row.scene) start_file();
  if (waiting_.empty() && fits_header(row)) {
    append(log_line(row, columns_));
  } else {
    waiting_.push_back(std::move(row));
    if (waiting_.size() == 2) start_file();
  }
  return std::exchange(messages_, {});
}

std::vector<std::string> MetricLog::close() {
  if (!waiting_.empty()) start_file();
  if (file_) file_->close();
  return std::exchange(messages_, {});
}

bool MetricLog::fits_header(const LogRow& row) const {
  const auto has_column = [&](const LogRow::Cell& cell) { return std::ranges::count(columns_, cell.column) > 0; };
  return file_ && row.scene == scene_ && std::ranges::all_of(row.cells, has_column);
}

void MetricLog::start_file() {
  const std::vector<LogRow> rows = std::exchange(waiting_, {});
  if (!complete_) return;
  try {
    file_ = std::make_unique<GrowingFile>(path_, "");
  } catch (const Error& error) {
    return fail(error.what());
  }
  if (const std::optional<std::filesystem::path>& earlier = file_->earlier_file()) {
    messages_.push_back(fmt::format("kept the earlier {} as {}", path_.string(), earlier->string()));
  }
  scene_ = rows.back().scene;
  columns_.clear();
  std::string text = "step,time";
  for (const LogRow* row : {&rows.back(), &rows.front()}) {
    for (const LogRow::Cell& cell : row->cells) {
      if (std::ranges::count(columns_, cell.column) > 0) continue;
      columns_.push_back(cell.column);
      text += ',' + sim::cell_of_text(cell.column);
    }
  }
  text += '\n';
  for (const LogRow& row : rows) text += log_line(row, columns_);
  append(text);
}

void MetricLog::append(const std::string& text) {
  if (!complete_) return;
  if (const std::optional<std::string> reason = file_->append(text)) {
    fail(fmt::format("cannot write {}: {}", path_.string(), *reason));
  }
}

void MetricLog::fail(const std::string& message) {
  complete_ = false;
  messages_.push_back(message + "; the run goes on without its log");
}

}  // namespace substep::app
