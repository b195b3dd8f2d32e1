#include "base/output_file.hpp"
#include "commands.hpp"
#include "common/scene_setup.hpp"
#include "report/figures.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace substep::app {
namespace {

void check_options(const ReportCommand& command) {
  if (command.fail_above_percent && command.captures.size() < 2)
    throw InputError("--fail-above needs two captures to compare");
  if (!command.export_to.empty()) {
    check_export_format(command.export_to.front());
    if (command.captures.size() > 1) throw InputError("--export takes one capture");
  }
  std::vector<UsedFile> inputs;
  inputs.reserve(command.captures.size());
  for (const std::string& capture : command.captures) inputs.push_back({capture, "a capture to be read"});
  check_outputs({{"--html", command.html, "HTML", {".html", ".htm"}},
                 {"--export", command.export_to.empty() ? Path() : command.export_to.back(), "CSV", {".csv"}}},
                std::move(inputs));
}

Json json_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison) {
  Json json = captures.front().json();
  if (!comparison) return json;
  json["other"] = captures.back().json();
  json.update(comparison->json());
  return json;
}

}  // namespace

void execute(const ReportCommand& command) {
  check_options(command);
  std::vector<Figures> captures;
  captures.reserve(command.captures.size());
  for (const std::string& path : command.captures) captures.emplace_back(read_frame_table(path, command.rate));
  std::optional<Comparison> comparison;
  if (captures.size() > 1) comparison.emplace(captures.front(), captures.back());
  if (command.fail_above_percent && comparison->measures.empty())
    throw InputError("the captures have no figure in common");

  if (command.json) {
    print_json(json_report(captures, comparison));
  } else {
    print_report(captures, comparison);
  }
  if (command.html) {
    write_file(*command.html, [&](std::ostream& out) { out << html_report(captures, comparison); });
    say("saved the report to " + *command.html);
  }
  if (!command.export_to.empty()) {
    export_frames(captures.front().table, command.export_to.front(), command.export_to.back());
    say("exported the frames to " + command.export_to.back());
  }
  if (!comparison) return;
  for (const std::string& warning : comparison->warnings) say("warning: " + warning);
  const std::string failures = comparison->failures(command.fail_above_percent.value_or(HUGE_VAL));
  if (!failures.empty()) throw Error(fmt::format("more than {:g}% worse: {}", *command.fail_above_percent, failures));
}

}  // namespace substep::app
