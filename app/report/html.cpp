#include "app_files.hpp"
#include "base/text.hpp"
#include "report/command_rows.hpp"
#include "report/figures.hpp"
#include "report/svg.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

std::string pairs_table(std::string_view title, const Properties& pairs) {
  if (pairs.empty()) return "";
  std::string html = title.empty() ? "" : fmt::format("<h3>{}</h3>", title);
  html += "<table>";
  for (const auto& [label, value] : pairs)
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>", escape_html(label), escape_html(value));
  return html + "</table>";
}

std::string rows_table(std::string_view title, const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::string html = fmt::format(R"(<h3>{}</h3><div class="wide"><table class="figures"><tr>)", title);
  for (Cell cell : rows.front()) {
    std::replace(cell.key.begin(), cell.key.end(), '_', ' ');
    html += fmt::format("<th>{}</th>", cell.key);
  }
  for (const Row& row : rows) {
    html += "</tr><tr>";
    for (const Cell& cell : row) html += fmt::format("<td>{}</td>", escape_html(as_text(cell)));
  }
  return html + "</tr></table></div>";
}

std::string notes_list(const std::vector<std::string>& notes) {
  std::string html;
  for (const std::string& note : notes) html += fmt::format(R"(<p class="note">{}</p>)", escape_html(note));
  return html;
}

Properties by_time(const std::vector<Remark>& remarks) {
  Properties pairs;
  for (const Remark& remark : remarks) {
    pairs.emplace_back(fmt::format("{:.2f} s", remark.time_s),
                       remark.text.empty() ? brief(remark.frame_ms) + " ms" : remark.text);
  }
  return pairs;
}

template <auto member>
Series line_of(const char* label, const char* style) {
  return {label, style, [](const TableFrame& frame) { return static_cast<double>(frame.*member); }};
}

std::string plots_of(const FrameTable& table) {
  const Series late{"late", "late",
                    [](const TableFrame& frame) { return frame.late() ? frame.frame_ms : std::nan(""); }, true};
  const Series error{"too far or too short", "first",
                     [](const TableFrame& frame) { return std::abs(static_cast<double>(frame.animation_error_ms)); }};
  return time_plot(table, "Frame time, ms",
                   {line_of<&TableFrame::target_ms>("target", "target"),
                    line_of<&TableFrame::frame_ms>("frame", "first"), late}) +
         time_plot(
             table, "Device time, ms",
             {line_of<&TableFrame::budget_ms>("budget", "target"), line_of<&TableFrame::sim_ms>("OpenCL", "second"),
              line_of<&TableFrame::draw_ms>("drawing", "third")}) +
         time_plot(table, "Steps per frame", {line_of<&TableFrame::steps>("steps", "second")}) +
         time_plot(table, "Latency, ms", {line_of<&TableFrame::latency_ms>("latency", "third")}) +
         time_plot(table, "Animation error, ms", {error});
}

std::string section_of(const Figures& figures) {
  const FrameTable& table = figures.table;
  Properties causes;
  for (const CauseTotal& total : figures.sums.causes) {
    causes.emplace_back(fmt::format("{}: {}", name(total.cause), with_commas(total.frames)),
                        table.advice_on(total.cause));
  }
  std::string html =
      fmt::format("<section><h2>{}</h2><p>{}</p>", escape_html(table.path), escape_html(figures.verdict.sentence)) +
      notes_list(table.notes) + pairs_table("", figures.lines());
  html += plots_of(table) + pairs_table("Late frames by cause", causes) +
          pairs_table("Longest frames", by_time(figures.hitches()));
  html += rows_table("Commands, on average", command_rows_for_people(table));
  for (const auto& [title, pairs] :
       {std::pair{"Changes", by_time(figures.listed_marks())}, {"Settings", table.properties}}) {
    if (!pairs.empty())
      html += fmt::format("<details><summary>{}</summary>{}</details>", title, pairs_table("", pairs));
  }
  return html + "</section>";
}

}  // namespace

std::string html_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison) {
  std::string sections;
  std::vector<const FrameTable*> tables;
  for (const Figures& figures : captures) {
    sections += section_of(figures);
    tables.push_back(&figures.table);
  }
  std::string body = fmt::format("<section>{}{}{}</section>",
                                 comparison ? rows_table("The second against the first", comparison->rows()) : "",
                                 comparison ? notes_list(comparison->warnings) : "", percentile_plot(tables));
  body = comparison ? body + sections : sections + body;

  std::string page(app_files::read("assets/report/page.html"));
  constexpr std::string_view slot = "<!-- report -->";
  return page.replace(page.find(slot), slot.size(), body);
}

}  // namespace substep::app
