#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "io/table_text.hpp"
#include "report/frame_table.hpp"
#include "telemetry/verdict.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <array>
#include <map>

namespace substep::app {
namespace {

// Limits that keep a damaged or wrong file from using up the memory. A day at 144 Hz is 12 million frames.
constexpr std::uint64_t largest_file = std::uint64_t{8} << 30U;
constexpr std::size_t most_frames = 20'000'000;
constexpr std::size_t longest_line = 1U << 20U;
constexpr std::size_t longest_preamble = 500;  // Lines before the header.
constexpr std::size_t most_streams = 1000;     // Swap chains in one PresentMon file.
// A report lists no more of these, since nobody would read them.
constexpr std::size_t most_commands = 200;
constexpr std::size_t most_marks = 500;
constexpr std::size_t longest_frames_kept = 10;

using Cells = std::vector<std::string_view>;

enum Column : std::size_t {
  frame_ms,
  time_s,
  steps_done,
  target_ms,
  budget_ms,
  sim_ms,
  draw_ms,
  present_ms,
  latency_ms,
  display_ms,
  to_screen_ms,
  animation_error_ms,
  shown_time,
  shown_step,
  cause_name,
  clock_name,
  mark_text,
  why_text,
  commands_text,
  application,
  process,
  swap_chain,
  fps,
  elapsed,
  column_count
};

struct Dialect {
  std::string_view tool;
  std::vector<std::pair<std::string_view, Column>> columns;  ///< A header must have the first.
};

const std::array<Dialect, 4>& dialects() {
  static const std::array<Dialect, 4> known{{
      {"substep",
       {{"frame_ms", frame_ms},
        {"time_s", time_s},
        {"steps", steps_done},
        {"target_ms", target_ms},
        {"budget_ms", budget_ms},
        {"sim_ms", sim_ms},
        {"draw_ms", draw_ms},
        {"present_ms", present_ms},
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
        {"commands", commands_text}}},
      {"presentmon",
       {{"msbetweenpresents", frame_ms},
        {"application", application},
        {"processid", process},
        {"swapchainaddress", swap_chain}}},
      {"mangohud", {{"fps", fps}, {"frametime", frame_ms}, {"elapsed", elapsed}}},
      {"presentmon",
       {{"frametime", frame_ms},
        {"application", application},
        {"processid", process},
        {"swapchainaddress", swap_chain}}},
  }};
  return known;
}

// "Frame ms" names the same column as frame_ms.
std::string column_name(std::string_view cell) {
  std::string name = lower(cell);
  std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return name;
}

void add_figure(CommandTotals& totals, std::string_view key, double value) {
  if (key == "n") totals.count += value;
  if (key == "untimed") totals.host_timed += value;
  if (key == "bytes") totals.bytes += value;
  if (key == "steps") totals.steps += value;
  if (key == "call") totals.call += Milliseconds{value};
  if (key == "submit") totals.to_submit += Milliseconds{value};
  if (key == "start") totals.to_start += Milliseconds{value};
  if (key == "run") totals.run += Milliseconds{value};
}

// "upload: n=2 bytes=64 run=0.5 | blur: n=1 run=2"
void add_commands(std::vector<CommandTotals>& all, std::string cell) {
  for (std::size_t at = 0; (at = cell.find("\xC2\xA0", at)) != std::string::npos;)
    cell.replace(at, 2, 1, ' ');  // No-break.
  std::string_view text = cell;
  if (text.starts_with('\'')) text.remove_prefix(1);
  while (!text.empty()) {
    std::string_view entry = text.substr(0, text.find('|'));
    text.remove_prefix(std::min(text.size(), entry.size() + 1));
    const std::size_t colon = entry.rfind(": n=");
    if (colon == std::string_view::npos) continue;
    CommandTotals& totals = totals_named(all, trim(entry.substr(0, colon)));
    for (entry.remove_prefix(colon + 2); !entry.empty();) {
      const std::string_view pair = entry.substr(0, entry.find(' '));
      entry.remove_prefix(std::min(entry.size(), pair.size() + 1));
      const std::string_view key = pair.substr(0, pair.find('='));
      const double value = parse_number(pair.substr(std::min(pair.size(), key.size() + 1))).value_or(0.0);
      add_figure(totals, key, value);
    }
    if (all.size() > most_commands) all.pop_back();
  }
}

class CaptureReader {
 public:
  explicit CaptureReader(std::optional<Hertz> rate) : rate_(rate) {}

  void read_row(std::string_view row, bool ended) {
    ++line_;
    if (table_.tool.empty()) return read_preamble(row);
    sim::split_row(row, separator_, cells_);
    if (cells_.empty() || row == header_ || (cells_[0].starts_with('#') && cell(frame_ms).empty())) return;
    if (!ended && static_cast<std::size_t>(std::count(row.begin(), row.end(), separator_)) < separators_) {
      table_.notes.emplace_back("the last row is cut short, and was left out");
      return;
    }
    if (++rows_ > most_frames) throw InputError(fmt::format("the limit is {} frames", with_commas(most_frames)));
    if (table_.tool == "substep") {
      read_own_row();
    } else {
      read_foreign_row();
    }
  }

  FrameTable finish() {
    if (table_.tool.empty()) throw InputError(not_a_capture);
    if (table_.tool != "substep") choose_stream();
    if (timeless_rows_ > 0) table_.notes.push_back(fmt::format("rows with no time were left out: {}", timeless_rows_));
    if (table_.frames.empty()) throw InputError("there is a header, but no frames");
    const auto earlier = [](const TableFrame& a, const TableFrame& b) { return a.time_s < b.time_s; };
    if (!std::is_sorted(table_.frames.begin(), table_.frames.end(), earlier)) {
      std::sort(table_.frames.begin(), table_.frames.end(), earlier);
      table_.shows_steps = false;
    }
    return std::move(table_);
  }

  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  struct Stream {
    std::string application;
    std::deque<TableFrame> frames;
  };

  void read_preamble(std::string_view row) {
    if (line_ > longest_preamble) throw InputError(not_a_capture);
    for (const char separator : {';', '\t', ',', '|'}) {
      sim::split_row(row, separator, cells_);
      if (cells_.size() > 1 && take_header(row, separator)) return;
    }
    // A spreadsheet pads a property with empty cells, and may quote it.
    std::string_view text = trim(row.substr(0, row.find_last_not_of(",;\t| \"") + 1));
    if (text.starts_with('"')) text.remove_prefix(1);
    if (!text.starts_with('#')) return;
    text = trim(text.substr(1));
    if (constexpr std::string_view magic = "substep-capture"; text.starts_with(magic)) {
      if (parse_number(text.substr(magic.size())) == capture_format_version) return;
      throw InputError(fmt::format("this is a version {} capture, and this Substep reads version {}",
                                   excerpt(trim(text.substr(magic.size()))), capture_format_version));
    }
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
      table_.properties.emplace_back(trim(text.substr(0, colon)), trim(text.substr(colon + 1)));
    }
  }

  bool take_header(std::string_view row, char separator) {
    std::vector<std::string> names(cells_.size());
    std::transform(cells_.begin(), cells_.end(), names.begin(), column_name);
    for (const Dialect& dialect : dialects()) {
      columns_ = {};
      for (const auto& [name, column] : dialect.columns) {
        const auto found = std::find(names.begin(), names.end(), column_name(name));
        if (found != names.end()) columns_.at(column) = static_cast<std::size_t>(found - names.begin());
      }
      if (!columns_.at(dialect.columns[0].second) || !columns_[frame_ms]) continue;
      table_.tool = dialect.tool;
      names_.assign(cells_.begin(), cells_.end());
      header_ = row;
      separator_ = separator;
      separators_ = names_.size() - 1;
      if (const auto stated = parse_number(table_.property("fps").value_or("")); stated > 0.0 && !rate_)
        rate_ = Hertz{*stated};
      return true;
    }
    return false;
  }

  [[nodiscard]] std::string_view cell(Column column) const {
    return columns_.at(column) && *columns_.at(column) < cells_.size() ? cells_[*columns_.at(column)]
                                                                       : std::string_view();
  }

  double number(Column column) {
    const std::string_view text = cell(column);
    if (text.empty() || text == "NA") return std::nan("");
    const bool any_sign = column == animation_error_ms || column == shown_time;
    const std::optional<double> value = numbers_.read(text);
    if (value && (any_sign || *value >= 0.0) && (column == shown_time || std::abs(*value) < 1e30)) return *value;
    throw InputError(fmt::format("{} is '{}', which is not a number{}", excerpt(names_[*columns_.at(column)]),
                                 excerpt(text), any_sign ? "" : " from 0 up"));
  }

  float small_number(Column column) { return static_cast<float>(number(column)); }

  [[nodiscard]] float default_target() const {
    return rate_ ? static_cast<float>(rate_->period().count()) : TableFrame::unknown;
  }

  [[nodiscard]] Cause cause() const {
    const std::string text = lower(cell(cause_name));
    for (std::size_t index = 0; index < cause_count; ++index) {
      if (name(static_cast<Cause>(index)) == text) return static_cast<Cause>(index);
    }
    return Cause::unknown;
  }

  void keep_if_long(const TableFrame& frame, std::string_view why) {
    std::vector<Remark>& longest = table_.longest;
    if (std::isnan(frame.frame_ms) ||
        (longest.size() == longest_frames_kept && frame.frame_ms <= longest.back().frame_ms))
      return;
    const auto place =
        std::find_if(longest.begin(), longest.end(), [&](const Remark& r) { return r.frame_ms < frame.frame_ms; });
    longest.insert(place, {frame.time_s, frame.frame_ms, frame.cause, std::string(why)});
    if (longest.size() > longest_frames_kept) longest.pop_back();
  }

  void read_own_row() {
    TableFrame frame{.time_s = number(time_s),
                     .frame_ms = number(frame_ms),
                     .steps = number(steps_done),
                     .shown_time = number(shown_time),
                     .target_ms = small_number(target_ms),
                     .budget_ms = small_number(budget_ms),
                     .sim_ms = small_number(sim_ms),
                     .draw_ms = small_number(draw_ms),
                     .present_ms = small_number(present_ms),
                     .latency_ms = small_number(latency_ms),
                     .display_ms = small_number(display_ms),
                     .to_screen_ms = small_number(to_screen_ms),
                     .animation_error_ms = small_number(animation_error_ms),
                     .cause = cause(),
                     .host_timed = cell(clock_name) == "host"};
    if (std::isnan(columns_[time_s] ? frame.time_s : frame.frame_ms)) {  // Such as a row of totals.
      ++timeless_rows_;
      return;
    }
    if (std::isnan(frame.target_ms)) frame.target_ms = default_target();
    if (std::isnan(frame.time_s)) {
      frame.time_s = (table_.frames.empty() ? 0.0 : table_.frames.back().time_s) + frame.frame_ms / 1000.0;
    }
    if (const double shown = number(shown_step); !std::isnan(shown)) {
      frame.fresh = std::exchange(last_shown_, shown) != shown;
      table_.shows_steps = true;
    }
    if (const std::string_view mark = cell(mark_text); !mark.empty() && table_.marks.size() < most_marks) {
      table_.marks.push_back({.time_s = frame.time_s, .text = std::string(mark)});
    }
    add_commands(table_.commands, std::string(cell(commands_text)));
    keep_if_long(frame, cell(why_text));
    table_.frames.push_back(frame);
  }

  void read_foreign_row() {
    const double time = number(frame_ms);
    if (std::isnan(time)) return;
    // MangoHud logged microseconds up to 0.6.8. Its own rate tells which.
    if (units_.size() < 101 && time > 0.0 && number(fps) > 0.0) units_.push_back(number(fps) * time);
    if (const double now = number(elapsed); !std::isnan(now))
      elapsed_ = {std::min(elapsed_.first, now), std::max(elapsed_.second, now)};

    key_.assign(cell(process)).append(" ").append(cell(swap_chain));
    Stream& stream = streams_[key_];
    if (streams_.size() > most_streams) throw InputError(fmt::format("the limit is {} swap chains", most_streams));
    if (stream.frames.empty()) stream.application = cell(application);
    stream.frames.push_back({.frame_ms = time, .target_ms = default_target()});
  }

  void choose_stream() {
    if (streams_.empty()) return;
    auto& [key, stream] = *std::max_element(streams_.begin(), streams_.end(), [](const auto& a, const auto& b) {
      return a.second.frames.size() < b.second.frames.size();
    });
    if (!stream.application.empty()) table_.properties.emplace_back("application", stream.application);
    if (streams_.size() > 1) {
      table_.notes.push_back(
          fmt::format("of {} swap chains, this is the one with the most frames: {}, process and address {}",
                      streams_.size(), excerpt(stream.application), excerpt(key)));
    }
    table_.frames = std::move(stream.frames);
    // A rate times its frame time is 1,000 in milliseconds and 1,000,000 in microseconds. This lies between.
    const double to_ms = percentile(units_, 0.5) > 30'000.0 ? 1e-3 : 1.0;
    double time = 0.0;
    for (TableFrame& frame : table_.frames) {
      frame.frame_ms *= to_ms;
      frame.time_s = time += frame.frame_ms / 1000.0;
      keep_if_long(frame, "");
    }
    if (time < 0.8 * (elapsed_.second - elapsed_.first) / 1e9) {
      table_.notes.emplace_back(
          "the rows are samples and not every frame, so lows mean little; log with log_interval=0");
    }
  }

  static constexpr const char* not_a_capture =
      "this is not a capture: expected a header with frame_ms (Substep), MsBetweenPresents or FrameTime (PresentMon), "
      "or fps and frametime (MangoHud)";

  std::optional<Hertz> rate_;
  FrameTable table_;
  std::size_t line_ = 0;
  std::size_t rows_ = 0;
  std::size_t timeless_rows_ = 0;
  std::string header_;
  std::vector<std::string> names_;
  char separator_ = ',';
  std::size_t separators_ = 0;
  std::array<std::optional<std::size_t>, column_count> columns_;
  Cells cells_;
  sim::NumberReader numbers_;
  double last_shown_ = -1.0;

  std::string key_;
  std::map<std::string, Stream> streams_;
  std::vector<double> units_;
  std::pair<double, double> elapsed_{HUGE_VAL, 0.0};
};

}  // namespace

FrameTable read_frame_table(const std::string& path, std::optional<Hertz> rate) {
  constexpr std::size_t lookahead = 8192;  // A quoted cell may span lines.
  CaptureReader reader(rate);
  const auto at_line = [&](auto action) {
    try {
      return action();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", path, std::max<std::size_t>(reader.line(), 1), error.what()));
    }
  };
  std::string text;
  const auto read_rows = [&](bool to_the_end) {
    std::string_view rest = text;
    while (to_the_end ? !rest.empty() : rest.size() > lookahead && rest.find('\n') < rest.size() - lookahead) {
      const std::string_view row = sim::take_row(rest);
      reader.read_row(row, !rest.empty() || text.ends_with('\n'));
    }
    if (rest.size() > longest_line) throw InputError("the next line is over the limit of 1 MiB");
    text.erase(0, text.size() - rest.size());
  };
  read_text_blocks(path, largest_file, [&](std::string_view block) {
    text += block;
    at_line([&] { read_rows(false); });
  });
  FrameTable table = at_line([&] {
    read_rows(true);
    return reader.finish();
  });
  table.path = path;
  return table;
}

}  // namespace substep::app
