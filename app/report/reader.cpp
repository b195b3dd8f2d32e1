#include "base/text.hpp"
#include "base/text_file.hpp"
#include "report/foreign_frames.hpp"
#include "telemetry/verdict.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace substep::app {
namespace {

// Limits that keep a damaged or wrong file from using up the memory. A day at 144 Hz is 12 million frames.
constexpr std::uint64_t largest_file = std::uint64_t{8} << 30U;
constexpr std::size_t largest_json = std::size_t{512} << 20U;  // It is held whole. An hour at 144 Hz takes 80 MiB.
constexpr std::size_t most_frames = 20'000'000;
constexpr std::size_t longest_line = 1U << 20U;
constexpr std::size_t longest_preamble = 500;  // Lines before the header.
constexpr std::size_t most_marks = 250'000;    // A slider that is dragged for over an hour.
// A report lists no more of these, since nobody would read them.
constexpr std::size_t most_commands = 200;

// The seconds since midnight in a cell like "03-02-2026 09:00:01", or NaN.
double time_of_day_in(std::string_view cell) {
  const std::size_t colon = cell.find(':');
  if (colon == 0 || colon == std::string_view::npos || cell.size() < colon + 6 || cell[colon + 3] != ':')
    return std::nan("");
  const auto two_digits = [&](std::size_t at) { return parse_number(trim(cell.substr(at, 2))).value_or(std::nan("")); };
  const double hours = colon >= 2 ? two_digits(colon - 2) : parse_number(cell.substr(0, 1)).value_or(std::nan(""));
  return 3600.0 * hours + 60.0 * two_digits(colon + 1) + two_digits(colon + 4);
}

void add_figure(CommandTotals& totals, std::string_view key, double value) {
  if (key == "n") totals.count += value;
  if (key == "untimed") totals.host_timed += value;
  if (key == "unsampled") totals.unsampled += value;
  if (key == "failed") totals.failed += value;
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
    if (!format_) return read_preamble(row);
    sim::split_row(row, separator_, cells_);
    if (cells_.empty() || row == header_ || is_remark()) return;
    if (!ended &&
        static_cast<std::size_t>(std::count(row.begin(), row.end(), separator_)) < format_->names.size() - 1) {
      table_.notes.emplace_back("the last row is cut short, and was left out");
      return;
    }
    if (++rows_ > most_frames) throw InputError(fmt::format("the limit is {} frames", with_commas(most_frames)));
    foreign_ ? read_foreign_row(*foreign_) : read_own_row();
  }

  FrameTable finish() {
    if (!format_) throw InputError(why_not_a_capture());
    if (foreign_) foreign_->move_into(table_);
    if (timeless_rows_ > 0) table_.notes.push_back(fmt::format("rows with no time were left out: {}", timeless_rows_));
    if (table_.frames.empty()) throw InputError("there is a header, but no frames");
    const auto earlier = [](const TableFrame& a, const TableFrame& b) { return a.time_s < b.time_s; };
    if (!std::is_sorted(table_.frames.begin(), table_.frames.end(), earlier)) {
      std::sort(table_.frames.begin(), table_.frames.end(), earlier);
      table_.shows_steps = false;
    }
    if (table_.tool == "unknown" && !foreign_) note_gaps();
    if (table_.marks.size() == most_marks)
      table_.notes.push_back(fmt::format("only the first {} changes were read", with_commas(most_marks)));
    if (!foreign_) table_.finish_own_capture();
    return std::move(table_);
  }

  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  void read_preamble(std::string_view row) {
    if (line_ > longest_preamble) throw InputError(why_not_a_capture());
    if (row.find("Hardware monitoring log") != std::string_view::npos) {
      throw InputError(
          "this is a hardware monitoring log, as MSI Afterburner writes. Its rows are samples, about a second apart, "
          "and not frames; record every frame with PresentMon or CapFrameX");
    }
    if (take_header(row)) return;
    if (!past_titles_ && take_bare_column(row)) return read_foreign_row(*foreign_);
    past_titles_ = past_titles_ || !(trim(row).empty() || sim::is_comment(row));
    // A spreadsheet pads a property with empty cells, and may quote it.
    std::string_view text = trim(row.substr(0, row.find_last_not_of(",;\t| \"") + 1));
    if (text.starts_with('"')) text.remove_prefix(1);
    if (!text.starts_with('#')) return;
    text = trim(text.substr(1));
    if (constexpr std::string_view magic = "substep-capture"; text.starts_with(magic)) {
      signed_as_ours_ = true;
      if (parse_number(text.substr(magic.size())) == capture_format_version) return;
      throw InputError(fmt::format("this is a version {} capture, and this Substep reads version {}",
                                   excerpt(trim(text.substr(magic.size()))), capture_format_version));
    }
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
      table_.properties.emplace_back(trim(text.substr(0, colon)), trim(text.substr(colon + 1)));
    }
  }

  bool take_header(std::string_view row) {
    for (const char between : {';', '\t', ',', '|'}) {
      sim::split_row(row, between, cells_);
      has_rates_ = has_rates_ || names_frame_rates(cells_);
      if (cells_.size() > 1 && use_format(capture_columns_of(cells_), between)) break;
    }
    // A lone column may have decimal commas, unless its header shows that commas pad its rows.
    const char separator = trim(row).ends_with(',') ? ',' : ';';
    sim::split_row(row, separator, cells_);
    const bool lone = cells_.size() == 1 && cells_[0].find_first_of(",\t|:") == std::string_view::npos;
    if (!format_ && lone) use_format(capture_columns_of(cells_), separator);
    if (format_) header_ = row;
    return format_.has_value();
  }

  // A file that starts with a lone number has no header. One that starts with a name that is not known may hold
  // anything.
  bool take_bare_column(std::string_view row) {
    sim::split_row(row, ';', cells_);
    if (cells_.size() != 1 || !sim::is_number(cells_[0])) return false;
    return use_format(CaptureColumns{.dialect = Dialect::frame_times, .names = {""}, .columns = {0}, .ms_per_unit = {}},
                      ';');
  }

  bool use_format(std::optional<CaptureColumns> format, char separator) {
    if (!format) return false;
    format_ = std::move(format);
    columns_ = format_->columns;
    separator_ = separator;
    table_.tool = signed_as_ours_ && format_->dialect == Dialect::substep ? "substep" : format_->tool;
    if (const auto stated = parse_number(table_.property("fps").value_or("")); stated > 0.0 && !rate_)
      rate_ = Hertz{*stated};
    if (format_->dialect != Dialect::substep) foreign_.emplace(*format_, rate_);
    return true;
  }

  [[nodiscard]] std::string_view cell(Column column) const {
    return columns_.at(column) && *columns_.at(column) < cells_.size() ? cells_[*columns_.at(column)]
                                                                       : std::string_view();
  }

  // A program's name may start as a comment does.
  [[nodiscard]] bool is_remark() const {
    return cells_[0].starts_with('#') && !sim::is_number(cell(frame_ms)) &&
           !(sim::is_spreadsheet_error(cells_[0]) && cells_.size() == format_->names.size());
  }

  double number(Column column) {
    const std::string_view text = cell(column);
    if (text.empty() || text == "NA") return std::nan("");
    const bool any_sign = column == animation_error_ms || column == shown_time;
    const std::optional<double> value = numbers_.read(text);
    if (value && (any_sign || *value >= 0.0) && (column == shown_time || std::abs(*value) < 1e30)) return *value;
    const std::string& name = format_->names[*columns_.at(column)];
    throw InputError(fmt::format("{} is '{}', which is not a number{}", name.empty() ? "the time" : excerpt(name),
                                 excerpt(text), any_sign ? "" : " from 0 up"));
  }

  float small_number(Column column) { return static_cast<float>(number(column)); }

  // Anyone's log may have a column such as wait_ms, with anything in it, and is not refused for that.
  [[nodiscard]] float optional_time(Column column) const {
    if (cell(column).empty()) return TableFrame::unknown;
    const std::optional<double> value = sim::NumberReader().read(cell(column));
    return value && *value >= 0.0 && *value < 1e30 ? static_cast<float>(*value) : TableFrame::unknown;
  }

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
                     .draw_wait_ms = optional_time(draw_wait_cell),
                     .handoff_ms = optional_time(handoff_cell),
                     .enqueue_ms = optional_time(enqueue_cell),
                     .wait_ms = optional_time(wait_cell),
                     .held_ms = optional_time(held_cell),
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
    table_.keep_if_long(frame, cell(why_text));
    if (frame.cause != Cause::none && !std::isnan(frame.frame_ms) && !cell(why_text).empty())
      table_.explanations[frame.cause].add(frame, cell(why_text));
    table_.frames.push_back(frame);
  }

  void read_foreign_row(ForeignFrames& frames) {
    // The figures do not rest on these, so one that cannot be read is no reason to refuse the file.
    const auto aside = [&](Column column) {
      const std::optional<double> value = sim::NumberReader().read(cell(column));
      return value && std::abs(*value) < 1e30 ? *value : std::nan("");
    };
    ForeignRow row{
        .time = number(frame_ms), .display_ms = aside(display_ms), .fps = aside(fps), .elapsed = aside(elapsed)};
    if (format_->dialect == Dialect::frame_times) {
      for (const std::string_view text : cells_) row.time_of_day_s = std::fmax(row.time_of_day_s, time_of_day_in(text));
    }
    if (cell(frame_ms).empty()) ++timeless_rows_;  // PresentMon's own NA, for a first frame, is no news.
    key_.assign(cell(process)).append(" ").append(cell(swap_chain));
    frames.add(row, key_, cell(application));
  }

  // Our own captures have gaps where the window slept. Another program's, under the same names, may be samples.
  void note_gaps() {
    double covered_s = 0.0;
    for (const TableFrame& frame : table_.frames) covered_s += std::fmax(frame.frame_ms, 0.0) / 1000.0;
    if (2.0 * covered_s >= table_.frames.back().time_s - table_.frames.front().time_s) return;
    table_.notes.emplace_back(
        "frame_ms adds up to far less than time_s spans, so the rows are samples and not every frame");
  }

  [[nodiscard]] const char* why_not_a_capture() const {
    return has_rates_
               ? "this table has frame rates, which are averages and say nothing of single frames; give a log of "
                 "frame times, such as FRAPS's frametimes.csv"
               : "this is not a capture: expected frame times from Substep, PresentMon, MangoHud, FRAPS or "
                 "CapFrameX, or in a column named frame_ms";
  }

  std::optional<Hertz> rate_;
  FrameTable table_;
  std::size_t line_ = 0;
  std::size_t rows_ = 0;
  std::size_t timeless_rows_ = 0;
  bool past_titles_ = false;
  bool has_rates_ = false;
  bool signed_as_ours_ = false;
  std::string header_;
  std::optional<CaptureColumns> format_;
  char separator_ = ',';
  std::array<std::optional<std::size_t>, column_count> columns_;
  sim::Cells cells_;
  sim::NumberReader numbers_;
  double last_shown_ = -1.0;
  std::optional<ForeignFrames> foreign_;
  std::string key_;
};

}  // namespace

FrameTable read_frame_table(const std::string& path, std::optional<Hertz> rate) {
  constexpr std::size_t lookahead = 8192;  // A quoted cell may span lines.
  CaptureReader reader(rate);
  bool is_json = false;
  const auto at_line = [&](auto action) {
    try {
      return action();
    } catch (const InputError& error) {
      const std::string line = is_json ? "" : fmt::format(":{}", std::max<std::size_t>(reader.line(), 1));
      throw InputError(fmt::format("{}{}: {}", path, line, error.what()));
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
    is_json = reader.line() == 0 && trim(text).starts_with('{');
    at_line([&] {
      if (!is_json) read_rows(false);
      if (text.size() > largest_json)
        throw InputError(fmt::format("the limit for JSON is {} MiB", largest_json >> 20U));
    });
  });
  FrameTable table = at_line([&] {
    if (is_json) return read_capframex(text, rate);
    read_rows(true);
    return reader.finish();
  });
  table.path = path;
  return table;
}

}  // namespace substep::app
