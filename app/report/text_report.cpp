#include "base/text.hpp"
#include "report/command_rows.hpp"
#include "report/figures.hpp"

#include <fmt/format.h>

#include <span>

namespace substep::app {
namespace {

constexpr std::size_t most_listed = 5;

void print_remarks(std::FILE* out, std::string_view title, const std::vector<Remark>& remarks) {
  if (!remarks.empty()) fmt::print(out, "\n{}\n", title);
  for (const Remark& remark : std::span(remarks).first(std::min(remarks.size(), most_listed))) {
    fmt::print(out, "  at {:.2f} s: {}\n", remark.time_s,
               remark.text.empty() ? brief(remark.frame_ms) + " ms" : printable(remark.text));
  }
  if (remarks.size() > most_listed) fmt::print(out, "  and more, which --json and --html list\n");
}

void print_titled_table(std::FILE* out, std::string_view title, const std::vector<Row>& rows) {
  if (!rows.empty()) fmt::print(out, "\n{}\n", title);
  print_table(rows, out);
}

void print_causes(std::FILE* out, const Figures& figures) {
  if (!figures.sums.causes.empty()) fmt::print(out, "\nLate frames by cause, and the time that they lost\n");
  for (const auto& [cause, frames, lost] : figures.sums.causes) {
    fmt::print(out, "  {:<17}{:>7}  {:>9}  {}\n", name(cause), with_commas(frames), describe_duration(lost),
               figures.table.advice_on(cause));
  }
}

void print_capture(std::FILE* out, const Figures& figures) {
  const FrameTable& table = figures.table;
  // The sentence stays on one line, for grep. A terminal folds it.
  fmt::print(out, "Verdict: {}\n  {}\n", figures.verdict.cause_name(), printable(figures.verdict.sentence));
  print_titled_table(out, "Where the time went", figures.time_spent.rows());
  print_causes(out, figures);

  fmt::print(out, "\n{} ({})\n", printable(table.path), table.tool == "unknown" ? "from an unknown tool" : table.tool);
  for (const auto& [label, value] : figures.lines()) fmt::print(out, "  {:<17}{}\n", label, printable(value));
  for (const std::string& note : table.notes) fmt::print(out, "  {:<17}{}\n", "note", note);

  print_remarks(out, "Longest frames", figures.hitches());
  print_titled_table(out, "Between changes", without_empty_columns(figures.stretches));
  if (figures.stretches.empty()) print_remarks(out, "Changes", figures.listed_marks());
  print_titled_table(out, "Commands, on average", command_rows_for_people(table));
}

}  // namespace

void print_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison, std::FILE* out) {
  for (const Figures& figures : captures) {
    if (&figures != &captures.front()) fmt::print(out, "\n");
    if (captures.size() > 1)
      fmt::print(out, "The {} capture: {}\n\n", &figures == &captures.front() ? "first" : "second",
                 printable(figures.table.path));
    print_capture(out, figures);
  }
  if (!comparison) return;
  print_titled_table(out, "The second against the first", comparison->rows());
  print_titled_table(out, "Settings that changed", comparison->setting_rows());
}

}  // namespace substep::app
