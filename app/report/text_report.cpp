#include "base/text.hpp"
#include "report/figures.hpp"

#include <fmt/format.h>

#include <span>

namespace substep::app {
namespace {

constexpr std::size_t most_listed = 5;

void print_remarks(std::string_view title, const std::vector<Remark>& remarks) {
  if (!remarks.empty()) fmt::print("\n{}\n", title);
  for (const Remark& remark : std::span(remarks).first(std::min(remarks.size(), most_listed))) {
    fmt::print("  at {:.2f} s: {}\n", remark.time_s,
               remark.text.empty() ? brief(remark.frame_ms) + " ms" : printable(remark.text));
  }
  if (remarks.size() > most_listed) fmt::print("  and more, which --json and --html list\n");
}

void print_capture(const Figures& figures) {
  const std::string& tool = figures.table.tool;
  fmt::print("{} ({})\n", printable(figures.table.path), tool == "unknown" ? "from an unknown tool" : tool);
  for (const auto& [label, value] : figures.lines()) fmt::print("  {:<17}{}\n", label, printable(value));
  for (const std::string& note : figures.table.notes) fmt::print("  {:<17}{}\n", "note", note);

  if (!figures.causes.empty()) fmt::print("\nLate frames by cause\n");
  for (const auto& [cause, count] : figures.causes)
    fmt::print("  {:<17}{:>7}  {}\n", name(cause), with_commas(count), advice(cause));
  print_remarks("Longest frames", figures.hitches());
  print_remarks("Changes", figures.table.marks);
  if (!figures.table.commands.empty()) fmt::print("\nCommands, on average\n");
  print_table(figures.command_rows());
}

}  // namespace

void print_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison) {
  for (const Figures& figures : captures) {
    if (&figures != &captures.front()) fmt::print("\n");
    print_capture(figures);
  }
  if (!comparison) return;
  fmt::print("\nThe second against the first\n");
  print_table(comparison->rows());
}

}  // namespace substep::app
