// The HTML report. assets/report/page.html styles it, and plots.js there fills in its plots.

#include "base/text.hpp"
#include "report/command_rows.hpp"
#include "report/escape_html.hpp"
#include "report/figures.hpp"
#include "report/plot_data.hpp"
#include "report_files.hpp"
#include "report_scripts.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

std::string card(std::string_view title, const std::string& contents) {
  return contents.empty() ? "" : fmt::format("<section><h3>{}</h3>{}</section>", title, contents);
}

std::string pairs_table(const Properties& pairs) {
  std::string html;
  for (const auto& [label, value] : pairs)
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>", escape_html(label), escape_html(value));
  return html.empty() ? "" : fmt::format("<table>{}</table>", html);
}

std::string rows_table(const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::string html = R"(<div class="wide"><table class="figures"><tr>)";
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

// Each time is a button that zooms the plots to it.
std::string remarks_table(const std::vector<Remark>& remarks) {
  std::string html;
  for (const Remark& remark : remarks) {
    html += fmt::format(R"(<tr><th><button data-time="{0}">{0:.2f} s</button></th><td>{1}</td></tr>)", remark.time_s,
                        remark.text.empty() ? brief(remark.frame_ms) + " ms" : escape_html(remark.text));
  }
  return html.empty() ? "" : fmt::format("<table>{}</table>", html);
}

std::string verdict_card(const Figures& figures, std::string_view prefix) {
  const ReportVerdict& verdict = figures.verdict;
  const char* tone = verdict.cause == Cause::none ? "well" : "unwell";
  return fmt::format(
      R"(<section class="verdict {}"><header><span class="cause">{}</span><span class="file">{}{}</span></header><p>{}</p></section>)",
      verdict.cause == Cause::unknown ? "unsure" : tone, verdict.cause == Cause::none ? "healthy" : name(verdict.cause),
      prefix, escape_html(figures.table.path), escape_html(verdict.sentence));
}

// A bar of the host's parts over a thinner one of the device's, both as shares of the frame, and then their times.
std::string frame_bars(const TimeSpent& spent, std::string_view title, double whole, double TimeSpent::Line::*time) {
  if (!(whole > 0.0)) return "";
  std::string host;
  std::string device;
  std::string keys;
  for (const TimeSpent::Line& line : spent.lines) {
    if (std::isnan(line.*time)) continue;
    (line.part.on_device ? device : host) += fmt::format(R"(<i class="{}" style="width:{:.2f}%"></i>)", line.part.key,
                                                         std::min(100.0 * line.*time / whole, 100.0));
    keys += fmt::format(R"(<tr><th><span class="key {}">{}{}</span></th><td>{:.2f} ms</td></tr>)", line.part.key,
                        line.part.on_device ? "device, meanwhile: " : "", escape_html(line.part.label), line.*time);
  }
  return fmt::format(
      R"(<div><h4>{}<b>{}</b></h4><div class="bar">{}</div><div class="bar thin">{}</div><table class="parts">{}</table></div>)",
      title, describe_duration(Milliseconds{whole}), host, device, keys);
}

std::string time_spent_bars(const TimeSpent& spent) {
  if (spent.lines.empty()) return "";
  return fmt::format(R"(<div class="pair">{}{}</div>)",
                     frame_bars(spent, "An average frame", spent.average_frame_ms, &TimeSpent::Line::average_ms),
                     frame_bars(spent, "An average late frame", spent.late_frame_ms, &TimeSpent::Line::late_ms));
}

std::string causes_table(const Figures& figures) {
  std::string html;
  for (const auto& [cause, frames, lost] : figures.sums.causes) {
    const double share = figures.sums.lost > Milliseconds{} ? lost / figures.sums.lost : 0.0;
    html += fmt::format(
        R"(<tr><th>{}</th><td><div class="bar thin"><i class="late" style="width:{:.1f}%"></i></div></td><td>{}</td><td>{} frame{}</td><td>{}</td></tr>)",
        name(cause), 100.0 * share, describe_duration(lost), with_commas(frames), frames == 1 ? "" : "s",
        escape_html(figures.table.advice_on(cause)));
  }
  return html.empty() ? "" : fmt::format(R"(<div class="wide"><table class="causes">{}</table></div>)", html);
}

std::string folded(std::string_view title, const std::string& contents) {
  return contents.empty()
             ? ""
             : fmt::format("<section><details><summary>{}</summary>{}</details></section>", title, contents);
}

std::string capture_article(const Figures& figures, bool titled) {
  const FrameTable& table = figures.table;
  std::string html = titled ? fmt::format("<article><h2>{}</h2>", escape_html(table.path)) : "<article>";
  html += card("Where the time went", time_spent_bars(figures.time_spent));
  html += card("Late frames by cause, and the time that they lost", causes_table(figures));
  html += R"(<section class="timeline"><noscript>The plots need JavaScript.</noscript></section>)";
  html += card("Between changes", rows_table(without_empty_columns(figures.stretches)));
  html += card("Summary", notes_list(table.notes) + pairs_table(figures.lines()));
  html += card("Commands, on average", rows_table(command_rows_for_people(table)));
  html += card("Longest frames", remarks_table(figures.hitches()));
  html += folded("Changes", remarks_table(figures.listed_marks())) + folded("Settings", pairs_table(table.properties));
  return html + "</article>";
}

std::string report_body(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison) {
  constexpr std::string_view percentiles = R"(<section id="percentiles"></section>)";
  std::string html;
  for (const Figures& figures : captures) {
    const char* place = &figures == &captures.front() ? "First: " : "Second: ";
    html += verdict_card(figures, comparison ? place : "");
  }
  if (comparison) {
    std::vector<std::string> warnings = comparison->warnings;
    std::erase_if(warnings, [](const std::string& text) { return text.starts_with(Comparison::settings_differ); });
    html += card("The second against the first", rows_table(comparison->rows()) + notes_list(warnings));
    html += card("Settings that changed", rows_table(comparison->setting_rows()));
    html += percentiles;
  }
  for (const Figures& figures : captures) html += capture_article(figures, captures.size() > 1);
  return comparison ? html : html.append(percentiles);
}

// It is the last of the embedded files, under a path that depends on where the build found it.
std::string_view dygraphs_script() {
  const std::vector<std::string_view> paths = report_files::paths();
  return report_files::read(paths.back());
}

}  // namespace

std::string html_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison) {
  // The slots are filled in the page's order, so that nothing that was put in is searched for one.
  std::string_view rest = report_files::read("assets/report/page.html");
  std::string page;
  const auto fill = [&](std::string_view slot, std::string_view text) {
    const std::size_t at = rest.find(slot);
    page.append(rest.substr(0, at)).append(text);
    rest.remove_prefix(at + slot.size());
  };
  fill("@hashes@", report_files::script_hashes);
  fill("@report@", report_body(captures, comparison));
  fill("@data@", plot_data(captures));
  fill("@dygraphs@", dygraphs_script());
  fill("@plots@", report_files::read("assets/report/plots.js"));
  return page.append(rest);
}

}  // namespace substep::app
