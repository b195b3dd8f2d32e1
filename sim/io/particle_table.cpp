// Reads the rows of a text table. A row that may not be a particle is never dropped or kept without a warning.

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "io/table_layout.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <span>
#include <utility>

namespace substep::sim {
namespace {

// Such as "m,m,m,km/s", under the header.
bool is_row_of_units(const Cells& cells) {
  return std::none_of(cells.begin(), cells.end(), [](std::string_view cell) {
    const std::string text = lower(cell);
    return is_number(cell) || text == "na" || text == "n/a" || text == "null";
  });
}

bool starts_with_spreadsheet_error(const Cells& cells) {
  return cells.size() >= 2 && is_spreadsheet_error(cells.front()) && is_number(cells.back());
}

bool is_web_colour(std::string_view cell, std::string_view label) {
  const std::size_t digits = cell.size() - 1;
  const bool labelled = bare_name(label).find("col") != std::string::npos;
  return cell.starts_with('#') && cell.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos &&
         (digits == 6 || digits == 8 || (digits == 3 && labelled));
}

// The word, such as "total", by which a cell could mark its row as a summary of the others.
std::optional<std::string> summary_word_in(const Cells& cells) {
  static const std::set<std::string_view> words{"total", "totals",  "subtotal", "grandtotal", "sum",
                                                "mean",  "average", "avg",      "median"};
  constexpr std::size_t longest = 16;  // Most cells are numbers or longer, and are passed over quickly.
  for (const std::string_view cell : cells) {
    if (cell.empty() || cell.size() > longest || cell.front() < 'A') continue;
    if (std::string word = bare_name(cell); words.contains(word)) return word;
  }
  return std::nullopt;
}

// Whether `value` is the sum, the mean or the median of `others`, as a spreadsheet would round it.
bool summarises(double value, const std::vector<double>& others) {
  constexpr double rounding = 0.005;  // Of a number that is shown with three digits.
  const double sum = std::accumulate(others.begin(), others.end(), 0.0);
  const std::array figures{sum, sum / static_cast<double>(others.size()), percentile(others, 0.5)};
  return std::any_of(figures.begin(), figures.end(),
                     [&](double figure) { return std::abs(value - figure) <= rounding * std::abs(figure); });
}

// Any particle may have the others' mean mass, so of the mass only the sum tells.
bool summarises(const Particle& row, const Particles& others) {
  std::array<std::vector<double>, 3> axes;
  double mass = 0.0;
  for (const Particle& particle : others) {
    for (int axis = 0; axis < 3; ++axis) axes.at(static_cast<std::size_t>(axis)).push_back(particle.position[axis]);
    mass += particle.mass;
  }
  return (others.size() > 1 && mass > 0.0 && std::abs(row.mass - mass) <= 1e-5 * mass) ||
         (summarises(row.position.x, axes[0]) && summarises(row.position.y, axes[1]) &&
          summarises(row.position.z, axes[2]));
}

// A row of totals under another name, or under none.
bool last_is_sum_of_others(const Particles& particles) {
  if (particles.size() < 3) return false;
  Particle sum;
  for (const Particle& particle : std::span(particles).first(particles.size() - 1)) {
    sum.position += particle.position;
    sum.mass += particle.mass;
  }
  constexpr double rounding = 1e-5;  // Of a sum that was saved with six digits.
  const Particle& last = particles.back();
  return sum.position.x != 0.0 && sum.position.y != 0.0 && std::abs(sum.mass - last.mass) <= rounding * sum.mass &&
         glm::distance(sum.position, last.position) <= rounding * glm::length(sum.position);
}

std::optional<std::size_t> column_of_frames(const ColumnMap& map) {
  static const std::set<std::string_view> words{"frame", "step", "timestep", "snapshot", "time", "t"};
  const auto found = std::find_if(map.labels.begin(), map.labels.end(),
                                  [](const std::string& label) { return words.contains(bare_name(label)); });
  return found != map.labels.end() ? std::optional<std::size_t>(found - map.labels.begin()) : std::nullopt;
}

/// Rows of one doubtful kind.
struct OddRows {
  std::uint64_t count = 0;
  std::ptrdiff_t first_line = 0;

  void add(const Rows& rows) {
    if (count++ == 0) first_line = rows.line();
  }
  [[nodiscard]] std::string place() const {
    return count == 1 ? fmt::format("line {}", first_line)
                      : fmt::format("line {} and {} more", first_line, with_commas(count - 1));
  }
};

class TableReader {
 public:
  TableReader(Rows& rows, TableLayout layout)
      : rows_(rows), layout_(std::move(layout)), columns_(layout_.map), frame_column_(column_of_frames(layout_.map)) {}

  ParticleFile read() {
    const Rows first = rows_;
    read_rows();
    // Nobody comments out every row.
    if (file_.particles.empty() && std::exchange(marked_, {}).count > 0) {
      marks_are_text_ = true;
      rows_ = first;
      read_rows();
    }
    if (file_.particles.empty()) throw InputError("there is a header, but no particles");
    file_.format = layout_.format;
    file_.warnings = layout_.warnings;
    check_thousands();
    check_count();
    warn_of_odd_rows();
    record_columns(file_, layout_.map, columns_.finish(numbers_, layout_.separator));
    return std::move(file_);
  }

 private:
  void read_rows() {
    try {
      while (!rows_.done()) read_row(rows_.next());
      settle_last_rows();
    } catch (const InputError& error) {
      if (!layout_.guessed) throw;
      throw InputError(fmt::format("{}. The columns have no names, and {} was a guess; {}", error.what(),
                                   layout_.map.as_option(), advice_on_columns));
    }
  }

  void read_row(std::string_view row) {
    split_row(row, layout_.separator, cells_, &written_);
    if (cells_.empty()) return;
    if (row == layout_.header) return repeated_headers_.add(rows_);
    if (is_comment(cells_.front()) && !is_particle_despite_its_mark()) return;
    if (cells_.size() == 1 && starts_another_part()) return;
    if (std::exchange(may_be_units_, false) && is_row_of_units(cells_)) return;
    // Only the last rows can be a summary, and only by a word that no other row has.
    const std::optional<std::string> word = summary_word_in(cells_);
    if (word == "subtotal") subtotals_.add(rows_);
    if (word && summary_words_.insert(*word).second) return held_.push_back(row);
    if (!held_.empty()) {
      held_.push_back(row);
      return add_held_rows();
    }
    add_particle();
  }

  void return_to(std::string_view row) {
    rows_.go_back_to(row);
    split_row(row, layout_.separator, cells_, &written_);
  }

  void add_held_rows() {
    for (const std::string_view row : std::exchange(held_, {})) {
      return_to(row);
      add_particle();
    }
  }

  // A particle may be named Mean, so such a row is left out only if it is no particle, or its numbers bear the name
  // out.
  void settle_last_rows() {
    if (file_.particles.empty()) return add_held_rows();
    std::vector<std::string_view> particles;
    for (const std::string_view row : held_) {
      return_to(row);
      const bool summary = is_summary();
      (summary ? summaries_ : false_summaries_).add(rows_);
      if (!summary) particles.push_back(row);
    }
    held_ = particles;
    add_held_rows();
  }

  [[nodiscard]] bool is_summary() const {
    try {
      NumberReader numbers = numbers_;
      return summarises(particle_in(cells_, layout_.map, numbers), file_.particles);
    } catch (const InputError&) {
      return true;
    }
  }

  void add_particle() {
    check_particle_count(file_.particles.size() + 1);
    file_.particles.push_back(particle_in(cells_, layout_.map, numbers_));
    columns_.add_row(written_);
    if (layout_.separator == white_space && cells_.size() < layout_.map.width()) short_rows_.add(rows_);
    if (!frame_column_ || *frame_column_ >= cells_.size() || cells_[*frame_column_] == frame_) return;
    frame_ = cells_[*frame_column_];
    ++frames_;
  }

  // Where the first column is text, a row that starts with # may be a particle, or one that is commented out.
  bool is_particle_despite_its_mark() {
    const ColumnMap& map = layout_.map;
    if (map.uses(0)) return starts_with_spreadsheet_error(cells_);
    if (is_web_colour(cells_.front(), map.labels.front()) && cells_.size() > 1) return true;
    if (cells_.size() != map.width() || std::none_of(cells_.begin(), cells_.end(), is_number)) return false;
    if (starts_with_spreadsheet_error(cells_)) return true;
    if (marks_are_text_) return true;
    marked_.add(rows_);
    return false;
  }

  // A count after the rows that the last count stood for. The scans of a PTS file are parts of one scene. In any other
  // table the parts are frames, of which the first is kept.
  bool starts_another_part() {
    const std::optional<std::uint64_t> count = lone_count(cells_.front());
    if (!count || !layout_.count || layout_.count->value != file_.particles.size() + held_.size()) return false;
    add_held_rows();
    ++parts_;
    if (layout_.is_pts) {
      layout_.count->value += *count;
      file_.part = fmt::format("all {} scans", with_commas(parts_));
      return true;
    }
    while (!rows_.done()) parts_ += lone_count(rows_.next()) ? 1U : 0U;
    file_.part = fmt::format("frame 1 of {}", with_commas(parts_));
    return true;
  }

  void check_thousands() {
    const std::optional<std::string_view> cell = numbers_.could_be_thousands();
    // A point groups thousands only where the decimal mark is a comma, and such tables have semicolons.
    if (!cell || (cell->find('.') != std::string_view::npos && layout_.separator != ';')) return;
    rows_.go_back_to(*cell);
    const std::string doubt =
        fmt::format("'{}' can be a fraction or a number of thousands, and no other cell tells which", excerpt(*cell));
    const char* advice = "save the file with a decimal point and no thousands separators";
    // Whole numbers beside it rule out a fixed three decimals, which leaves no reason to prefer a fraction.
    if (layout_.separator == ',' && numbers_.has_read_whole_numbers())
      throw InputError(fmt::format("{}; {}", doubt, advice));
    file_.warnings.push_back(fmt::format("line {}: {}. As a guess, it was read as a fraction; if it is not, {}",
                                         rows_.line(), doubt, advice));
  }

  void check_count() {
    const std::uint64_t read = file_.particles.size();
    if (!layout_.count || layout_.count->value == read) return;
    const auto [stated, line] = *layout_.count;
    const std::string mismatch =
        fmt::format("line {} counts {} particles, but there are {} rows", line, with_commas(stated), with_commas(read));
    if (layout_.guessed && stated > 1 && (read == 2 * stated || read == 3 * stated)) {
      throw InputError(mismatch + ", as if velocities followed the positions; put each particle on one row");
    }
    file_.warnings.push_back(mismatch + ", and those were read");
  }

  void warn_of_odd_rows() {
    const auto warn = [&](const OddRows& rows, const char* what) {
      if (rows.count > 0) file_.warnings.push_back(fmt::format("{}: {}", rows.place(), what));
    };
    warn(summaries_, "a row that is labelled as a total or an average was left out");
    warn(false_summaries_, "a row is labelled as a total or an average, but is not one, so it was read as a particle");
    warn(subtotals_, "a row is labelled as a subtotal; above the last rows, such a one is read as a particle");
    warn(marked_, "a row that starts like a comment was left out, though it may be a particle");
    warn(repeated_headers_, "the header is repeated, and the rows under each were read as one set");
    warn(short_rows_, "a row has fewer cells than the header, and its last ones were taken to be missing");
    if (last_is_sum_of_others(file_.particles)) {
      file_.warnings.emplace_back(
          "the last row is the sum of the others; it was read as a particle, so remove it if it is a total");
    }
    // A scanner gives each point its own time, and a simulation gives one time to many.
    if (frame_column_ && frames_ > 1 && 2 * frames_ <= file_.particles.size()) {
      file_.warnings.push_back(fmt::format("the column {} marks {} frames, and all of them were read as one set",
                                           excerpt(layout_.map.labels[*frame_column_]), with_commas(frames_)));
    }
  }

  Rows& rows_;
  TableLayout layout_;
  ColumnCollector columns_;
  ParticleFile file_;
  Cells cells_;
  Cells written_;
  NumberReader numbers_;
  bool may_be_units_ = true;
  std::uint64_t parts_ = 1;

  std::optional<std::size_t> frame_column_;
  std::string_view frame_;
  std::uint64_t frames_ = 0;

  std::set<std::string> summary_words_;
  std::vector<std::string_view> held_;  ///< Rows that may be a summary, if no particle follows them.

  OddRows summaries_;
  OddRows false_summaries_;
  OddRows subtotals_;
  OddRows repeated_headers_;
  OddRows short_rows_;
  OddRows marked_;
  bool marks_are_text_ = false;
};

}  // namespace

ParticleFile read_table(Rows& rows, const NamedColumns& named, TableName name) {
  return TableReader(rows, find_table_layout(rows, named, name)).read();
}

}  // namespace substep::sim
