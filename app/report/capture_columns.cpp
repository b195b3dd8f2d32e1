#include "report/capture_columns.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace substep::app {
namespace {

using ColumnNames = std::initializer_list<std::pair<std::string_view, Column>>;

// "Frame ms" names the same column as frame_ms. The sign for micro, in either of its forms, becomes a u.
std::string column_name(std::string_view cell) {
  std::string name = lower(cell);
  for (const std::string_view micro : {"\u00B5", "\u03BC"}) {
    if (const std::size_t at = name.find(micro); at != std::string::npos) name.replace(at, micro.size(), "u");
  }
  std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return name;
}

class HeaderNames {
 public:
  explicit HeaderNames(const sim::Cells& cells) : cells_(cells), names_(cells.size()) {
    std::transform(cells.begin(), cells.end(), names_.begin(), column_name);
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    const auto found = std::find(names_.begin(), names_.end(), column_name(name));
    return found != names_.end() ? std::optional<std::size_t>(found - names_.begin()) : std::nullopt;
  }

  [[nodiscard]] std::ptrdiff_t count(std::initializer_list<std::string_view> names) const {
    return std::count_if(names.begin(), names.end(), [&](std::string_view name) { return find(name).has_value(); });
  }

  /// Where a column has several names, the first that is there.
  [[nodiscard]] CaptureColumns locate(Dialect dialect, ColumnNames wanted) const {
    CaptureColumns found{.dialect = dialect, .names = {cells_.begin(), cells_.end()}};
    for (const auto& [name, column] : wanted) {
      if (!found.columns.at(column)) found.columns.at(column) = find(name);
    }
    return found;
  }

  /// Looks for a column of times, as one of `stems` with a unit after it or none, and puts it at frame_ms.
  bool locate_times(CaptureColumns& found, std::initializer_list<std::string_view> stems) const {
    static constexpr std::array<std::pair<std::string_view, double>, 12> units{{{"ms", 1.0},
                                                                                {"inms", 1.0},
                                                                                {"msec", 1.0},
                                                                                {"milliseconds", 1.0},
                                                                                {"s", 1e3},
                                                                                {"sec", 1e3},
                                                                                {"seconds", 1e3},
                                                                                {"us", 1e-3},
                                                                                {"usec", 1e-3},
                                                                                {"microseconds", 1e-3},
                                                                                {"ns", 1e-6},
                                                                                {"", 0.0}}};
    for (const std::string_view stem : stems) {
      for (const auto& [unit, in_ms] : units) {
        const std::optional<std::size_t> column = find(std::string(stem).append(unit));
        if (!column || names_[*column].empty()) continue;
        // The s of "frametimes" is a plural, and that of "frametime_s" a unit.
        const std::string label = lower(cells_[*column]);
        const bool plural = unit == "s" && !stem.empty() && label.ends_with(std::string{stem.back(), 's'});
        found.columns[frame_ms] = column;
        found.ms_per_unit = unit.empty() || plural ? std::nullopt : std::optional(in_ms);
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  const sim::Cells& cells_;
  std::vector<std::string> names_;
};

CaptureColumns own_columns(const HeaderNames& header) {
  CaptureColumns found = header.locate(Dialect::substep, {{"frame_ms", frame_ms},
                                                          {"time_s", time_s},
                                                          {"steps", steps_done},
                                                          {"target_ms", target_ms},
                                                          {"budget_ms", budget_ms},
                                                          {"sim_ms", sim_ms},
                                                          {"draw_ms", draw_ms},
                                                          {"present_ms", present_ms},
                                                          {"draw_wait_ms", draw_wait_cell},
                                                          {"handoff_ms", handoff_cell},
                                                          {"enqueue_ms", enqueue_cell},
                                                          {"wait_ms", wait_cell},
                                                          {"held_ms", held_cell},
                                                          {"latency_ms", latency_ms},
                                                          {"display_ms", display_ms},
                                                          {"to_screen_ms", to_screen_ms},
                                                          {"animation_error_ms", animation_error_ms},
                                                          {"shown_time", shown_time},
                                                          {"shown_step", shown_step},
                                                          {"cause", cause_name},
                                                          {"clock", clock_name},
                                                          {"mark", mark_text},
                                                          {"why", why_text},
                                                          {"commands", commands_text}});
  // Anyone's log may have frame_ms and time_s.
  if (header.count({"steps", "shown_step", "target_ms", "budget_ms", "sim_ms", "cause"}) >= 3) found.tool = "substep";
  return found;
}

CaptureColumns presentmon_columns(const HeaderNames& header) {
  CaptureColumns found = header.locate(Dialect::presentmon, {{"MsBetweenPresents", frame_ms},
                                                             {"FrameTime", frame_ms},
                                                             {"MsBetweenDisplayChange", display_ms},
                                                             {"DisplayedTime", display_ms},
                                                             {"Application", application},
                                                             {"ProcessID", process},
                                                             {"SwapChainAddress", swap_chain}});
  // FrameView and OCAT are built on PresentMon, and add columns of their own.
  const bool built_on_it = header.count({"Frame Gen Multiplier", "GPU0Clk(MHz)", "GPU0Util(%)", "Motherboard"}) > 0;
  if (header.count({"Application", "ProcessID", "SwapChainAddress"}) == 3 && !built_on_it) found.tool = "presentmon";
  return found;
}

std::optional<CaptureColumns> other_columns(const HeaderNames& header) {
  const ColumnNames clocks{
      {"time_s", elapsed},  {"time_ms", elapsed},   {"time", elapsed},       {"timestamp", elapsed},
      {"elapsed", elapsed}, {"elapsed_s", elapsed}, {"elapsed_ms", elapsed}, {"t", elapsed},
      {"seconds", elapsed}, {"fps", fps},           {"framerate", fps}};
  CaptureColumns found = header.locate(Dialect::frame_times, clocks);
  if (header.locate_times(found, {"frametime", "frametimes", "frameduration", "frameinterval", "deltatime"}))
    return found;
  // Beside other columns, these could be the time of anything.
  const bool numbered = header.find("frame") || (header.size() == 2 && header.count({"index", "n", ""}) == 1);
  if (header.size() > 1 && !numbered) return std::nullopt;
  found.columns = {};
  if (header.locate_times(found, {"dt", "delta", "duration", "interval"})) return found;
  if (!numbered && header.locate_times(found, {"frame"}) && found.ms_per_unit) return found;
  found.dialect = Dialect::timestamps;
  if (!header.locate_times(found, {"time", "timestamp", "elapsed", ""})) return std::nullopt;
  if (header.size() == 2 && lower(found.names[0]) == "frame" && lower(found.names[1]) == "time (ms)")
    found.tool = "fraps";
  return found;
}

}  // namespace

std::optional<CaptureColumns> capture_columns_of(const sim::Cells& cells) {
  const HeaderNames header(cells);
  if (header.find("frame_ms")) return own_columns(header);
  if (header.find("MsBetweenPresents") || header.count({"FrameTime", "SwapChainAddress"}) == 2) {
    return presentmon_columns(header);
  }
  if (header.count({"fps", "frametime"}) == 2) {
    CaptureColumns found =
        header.locate(Dialect::mangohud, {{"fps", fps}, {"frametime", frame_ms}, {"elapsed", elapsed}});
    if (header.count({"cpu_load", "gpu_load", "cpu_temp", "gpu_temp"}) > 0) found.tool = "mangohud";
    if (found.tool == "mangohud" || found.columns[elapsed]) return found;
  }
  return other_columns(header);
}

bool names_frame_rates(const sim::Cells& cells) {
  const HeaderNames header(cells);
  return header.count({"fps", "framerate", "framerate_fps"}) > 0 || header.count({"frames", "min", "max", "avg"}) == 4;
}

}  // namespace substep::app
