#include "io/table_text.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace substep::sim {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view typographic_minus = "\xE2\x88\x92";
// How far to look for a closing quote: room for a long remark, while an unclosed one cannot make reading quadratic.
constexpr std::size_t longest_quoted_row = 4096;

// Apostrophes in front count too, so that adding one and taking it off again changes no text. A lone sign is harmless.
bool could_be_formula(std::string_view text) {
  text = text.substr(std::min(text.find_first_not_of("' \t\r\n"), text.size()));
  return text.size() > 1 && text.find_first_of("=+-@") == 0;
}

// The last quote before `end` that is not half of a doubled one.
std::size_t last_lone_quote(std::string_view text, std::size_t end) {
  std::size_t at = text.rfind('"', end);
  while (at != std::string_view::npos && at >= 2 && text[at - 1] == '"') at = text.rfind('"', at - 2);
  return at == 1 && text[0] == '"' ? 0 : at;
}

// Whether `digits` is like 1,234,567 with `mark` between the groups.
bool has_digit_groups(std::string_view digits, char mark) {
  const std::size_t first = digits.find(mark);
  if (first == 0 || first > std::string_view("-123").size() || (digits.size() - first) % 4 != 0) return false;
  for (std::size_t at = first; at < digits.size(); ++at) {
    if ((digits[at] == mark) != ((at - first) % 4 == 0)) return false;
  }
  return true;
}

}  // namespace

std::string_view bare_cell(std::string_view cell) {
  // Most cells need nothing. In ASCII, white space and both quotes come at or before the apostrophe.
  const auto ordinary = [](char c) { return c > '\'' && c < 0x7F; };
  if (cell.empty() || (ordinary(cell.front()) && ordinary(cell.back()))) return cell;
  cell = trim(cell);
  for (const char quote : {'"', '\''}) {
    if (cell.size() >= 2 && cell.front() == quote && cell.back() == quote) cell = trim(cell.substr(1, cell.size() - 2));
  }
  while (cell.starts_with(no_break_space)) cell = trim(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space)) cell = trim(cell.substr(0, cell.size() - no_break_space.size()));
  return cell;
}

std::string cell_of_text(std::string_view text) {
  const bool guarded = could_be_formula(text) && !parse_number(text);
  if (!guarded && text.find_first_of(",;|\t\r\n\"") == std::string_view::npos && bare_cell(text) == text) {
    return std::string(text);
  }
  std::string cell = guarded ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string text_of_cell(std::string_view written) {
  written = trim(written);
  std::string text;
  if (written.size() >= 2 && written.front() == '"' && written.back() == '"') {
    for (std::size_t at = 1; at + 1 < written.size(); ++at) {
      text += written[at];
      if (written[at] == '"' && written[at + 1] == '"') ++at;
    }
  } else {
    text = bare_cell(written);
  }
  if (text.starts_with('\'') && could_be_formula(text)) text.erase(0, 1);
  return text;
}

std::string_view take_row(std::string_view& text) {
  std::size_t end = text.find('\n');
  const bool has_quote = text.substr(0, end).find('"') != std::string_view::npos;
  const auto quotes = [&](std::size_t until) {
    const std::string_view row = text.substr(0, until);
    return std::count(row.begin(), row.end(), '"');
  };
  if (has_quote && quotes(end) % 2 != 0 && end != std::string_view::npos) {
    // A stray quote, as in 5", must not swallow the rows after it: only one that opens a cell spans lines.
    const std::size_t opening = last_lone_quote(text, end);
    const bool opens_cell =
        opening == 0 || (opening != std::string_view::npos &&
                         std::string_view(",;\t|").find(text[opening - 1]) != std::string_view::npos);
    for (std::size_t later = end; opens_cell && later < longest_quoted_row && quotes(end) % 2 != 0;) {
      later = text.find('\n', later + 1);
      if (quotes(std::min(later, longest_quoted_row)) % 2 == 0) end = later;
    }
  }
  const std::string_view row = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), row.size() + 1));
  return row;
}

std::string_view Rows::next_filled() {
  while (!done()) {
    if (!trim(next()).empty()) return row_;
  }
  return rest_;
}

std::ptrdiff_t Rows::line() const {
  return 1 + std::count(text_.data(), row_.data(), '\n');
}

void split_row(std::string_view row, char separator, Cells& cells, Cells* written) {
  cells.clear();
  if (written != nullptr) written->clear();
  const auto add = [&](std::string_view cell) {
    cells.push_back(bare_cell(cell));
    if (written != nullptr) written->push_back(cell);
  };
  // With no quotes to track, the loop can jump from one separator to the next.
  const bool unquoted = separator != white_space && row.find('"') == std::string_view::npos;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= row.size(); ++at) {
    if (unquoted) at = std::min(row.find(separator, at), row.size());
    if (at < row.size()) {
      if (row[at] == '"' && (quoted || at == start || row[at - 1] == '"' || row[at - 1] == ' ')) quoted = !quoted;
      const bool splits = row[at] == separator || (separator == white_space && row[at] == '\t');
      if (quoted || !splits) continue;
    }
    if (at > start || separator != white_space) add(row.substr(start, at - start));
    start = at + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool is_comment(std::string_view row) {
  row = trim(row);
  return row.starts_with('#') || row.starts_with('%') || row.starts_with("//");
}

bool is_spreadsheet_error(std::string_view cell) {
  if (!cell.starts_with('#') || cell.find(' ') != std::string_view::npos) return false;
  return cell.find_first_of("!?/") != std::string_view::npos || cell.starts_with("#N") || cell.starts_with("###");
}

bool is_number(std::string_view cell) {
  return NumberReader().read(cell).has_value();
}

std::optional<std::uint64_t> lone_count(std::string_view row) {
  row = bare_cell(row.substr(0, row.find_last_not_of(",;|\t ") + 1));
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(row.data(), row.data() + row.size(), count);
  constexpr std::uint64_t most = 1ULL << 53U;  // So that sums of a few cannot overflow.
  return error == std::errc() && end == row.data() + row.size() && count < most ? std::optional(count) : std::nullopt;
}

std::optional<std::string_view> NumberReader::could_be_thousands() const {
  return decimal_mark_ != 0 && !mark_is_certain_ ? std::optional(first_marked_) : std::nullopt;
}

std::optional<double> NumberReader::read(std::string_view cell) {
  const auto last_mark = std::find_if(cell.rbegin(), cell.rend(), [](char c) { return c == '.' || c == ','; });
  const char mark = last_mark == cell.rend() ? '\0' : *last_mark;
  std::optional<double> value = parse_number(cell);
  if (!value) {
    std::string plain(cell);
    if (plain.starts_with(typographic_minus)) plain.replace(0, typographic_minus.size(), "-");
    if (plain.starts_with('\'')) plain.erase(0, 1);  // A spreadsheet's "keep as text".
    const char grouping = mark == ',' ? '.' : ',';
    if (mark != 0 && has_digit_groups(std::string_view(plain).substr(0, plain.rfind(mark)), grouping))
      std::erase(plain, grouping);
    std::replace(plain.begin(), plain.end(), ',', '.');
    std::replace(plain.begin(), plain.end(), 'D', 'E');  // Fortran's exponent.
    value = parse_number(plain);
  }
  whole_numbers_ = whole_numbers_ || (value && mark == 0);
  if (!value || mark == 0) return value;
  if (decimal_mark_ != 0 && mark != decimal_mark_) {
    throw InputError(
        fmt::format("'{}' is ambiguous, since earlier numbers use '{}' as the decimal mark; save the file "
                    "with one decimal mark and no thousands separators",
                    excerpt(cell), decimal_mark_));
  }
  if (std::exchange(decimal_mark_, mark) == 0) first_marked_ = cell;
  mark_is_certain_ = mark_is_certain_ || std::abs(*value) < 1.0 || std::abs(*value) >= 1000.0 ||
                     !has_digit_groups(cell, mark) || cell.find_first_of("eEdD") != std::string_view::npos;
  return value;
}

}  // namespace substep::sim
