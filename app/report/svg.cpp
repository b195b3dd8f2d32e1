#include "report/svg.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

// In a view box of 936 by 200, which leaves room for the labels of the axes.
constexpr double plot_left = 52.0;
constexpr double plot_width = 860.0;
constexpr double plot_top = 8.0;
constexpr double plot_height = 170.0;
constexpr std::size_t plot_columns = 860;  // One for each unit of width.

class Chart {
 public:
  explicit Chart(double highest) {
    const double tick = tick_for(std::max(highest, 1e-6), 4);
    const int ticks = static_cast<int>(highest / tick) + 1;
    top_ = tick * ticks;
    for (int index = 0; index <= ticks; ++index) {
      body_ += fmt::format(
          R"(<path class="grid" d="M{0} {1:.1f}h{2}"/><text x="{3}" y="{4:.1f}" text-anchor="end">{5:g}</text>)",
          plot_left, y(tick * index), plot_width, plot_left - 6, y(tick * index) + 4, tick * index);
    }
  }

  [[nodiscard]] static double x(double share) { return plot_left + plot_width * share; }
  [[nodiscard]] double y(double value) const { return plot_top + plot_height * (1.0 - value / top_); }

  void label_x(double share, std::string_view label) {
    body_ += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x(share),
                         plot_top + plot_height + 16, label);
  }
  void add(std::string_view elements) { body_ += elements; }
  void add_line(std::string_view style, std::string_view label, std::string_view path) {
    if (path.empty()) return;
    body_ += fmt::format(R"(<path class="line {}" d="M{}"/>)", style, path.substr(1));
    add_key(style, label);
  }
  void add_key(std::string_view style, std::string_view label) {
    legend_ += fmt::format(R"(<span class="key {}">{}</span>)", style, escape_html(label));
  }

  [[nodiscard]] std::string figure(std::string_view title) const {
    return fmt::format(
        R"(<figure><figcaption>{0}{1}</figcaption><svg viewBox="0 0 936 200" role="img" aria-label="{0}">{2}</svg></figure>)",
        title, legend_, body_);
  }

 private:
  double top_ = 1.0;
  std::string body_;
  std::string legend_;
};

/// The least and the most of the frames that share a column, so that no spike is lost.
struct Extremes {
  double least = HUGE_VAL;
  double most = -1.0;
  const TableFrame* highest = nullptr;
};

void add_series(Chart& chart, const Series& series, const std::vector<Extremes>& columns) {
  std::string path;
  std::string dots;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto& [least, most, frame] = columns[index];
    if (frame == nullptr) continue;
    const double x = Chart::x(static_cast<double>(index) / plot_columns);
    if (series.dots) {
      dots +=
          fmt::format(R"(<circle class="{}" cx="{:.0f}" cy="{:.1f}" r="3"><title>{:.2f} s: {} ms {}</title></circle>)",
                      series.style, x, chart.y(most), frame->time_s, brief(most), name(frame->cause));
    } else {
      path += fmt::format("L{:.0f} {:.1f}V{:.1f}", x, chart.y(most), chart.y(least));
    }
  }
  chart.add_line(series.style, series.label, path);
  chart.add(dots);
  if (!dots.empty()) chart.add_key(series.style, series.label);
}

}  // namespace

double tick_for(double range, double count) {
  const double unit = std::pow(10.0, std::floor(std::log10(range / count)));
  const double wanted = range / count / unit;
  return unit * (wanted <= 1.0 ? 1.0 : wanted <= 2.0 ? 2.0 : wanted <= 5.0 ? 5.0 : 10.0);
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return escaped;
}

std::string time_plot(const FrameTable& table, std::string_view title, const std::vector<Series>& series) {
  const double start = table.frames.front().time_s;
  const double length = std::max(table.frames.back().time_s - start, 1e-3);
  std::vector<std::vector<Extremes>> columns(series.size(), std::vector<Extremes>(plot_columns + 1));
  double highest = -1.0;
  for (const TableFrame& frame : table.frames) {
    for (std::size_t index = 0; index < series.size(); ++index) {
      const double value = series[index].value(frame);
      if (std::isnan(value)) continue;
      Extremes& column = columns[index].at(static_cast<std::size_t>((frame.time_s - start) / length * plot_columns));
      if (value > column.most) column.highest = &frame;
      column.least = std::min(column.least, value);
      column.most = std::max(column.most, value);
      highest = std::max(highest, value);
    }
  }
  if (highest < 0.0) return "";

  Chart chart(highest);
  const double tick = tick_for(length, 10);
  for (int index = 0; index <= 11; ++index) {
    const double time = (std::ceil(start / tick) + index) * tick;
    if (time <= start + length) chart.label_x((time - start) / length, fmt::format("{:g} s", time));
  }
  for (const Remark& mark : table.marks) {
    chart.add(fmt::format(R"(<path class="mark" d="M{:.0f} {}v{}"><title>{}</title></path>)",
                          Chart::x((mark.time_s - start) / length), plot_top, plot_height, escape_html(mark.text)));
  }
  for (std::size_t index = 0; index < series.size(); ++index) add_series(chart, series[index], columns[index]);
  if (!table.marks.empty()) chart.add_key("mark", "a change");
  return chart.figure(title);
}

std::string percentile_plot(const std::vector<const FrameTable*>& tables) {
  constexpr int nines = 4;     // The axis ends at 99.99%.
  constexpr int points = 215;  // One for every four units of width.
  std::vector<std::vector<double>> sorted;
  double highest = -1.0;
  for (const FrameTable* table : tables) {
    std::vector<double>& times = sorted.emplace_back();
    for (const TableFrame& frame : table->frames) {
      if (!std::isnan(frame.frame_ms)) times.push_back(frame.frame_ms);
    }
    std::sort(times.begin(), times.end());
    if (times.empty()) return "";
    highest = std::max(highest, times.back());
  }

  Chart chart(highest);
  for (int nine = 0; nine <= nines; ++nine) {
    chart.label_x(static_cast<double>(nine) / nines, fmt::format("{:g}%", 100.0 - 100.0 * std::pow(0.1, nine)));
  }
  for (std::size_t index = 0; index < tables.size(); ++index) {
    std::string path;
    for (int point = 0; point <= points; ++point) {
      const double share = static_cast<double>(point) / points;
      const double rank = (1.0 - std::pow(0.1, nines * share)) * static_cast<double>(sorted[index].size());
      path += fmt::format("L{:.0f} {:.1f}", Chart::x(share), chart.y(sorted[index].at(static_cast<std::size_t>(rank))));
    }
    chart.add_line(index == 0 ? "first" : "second", tables[index]->path, path);
  }
  return chart.figure("Frame time by percentile, ms");
}

}  // namespace substep::app
