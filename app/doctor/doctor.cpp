#include "base/text.hpp"
#include "common/summary.hpp"
#include "core/spelling.hpp"
#include "doctor/experiment.hpp"
#include "platform/console.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace substep::app {
namespace {

struct Problem {
  const char* name;
  const char* question;
  Finding (*examine)(const ExperimentContext&);
  bool uses_gl = false;
};

constexpr std::array<Problem, 6> problems{{
    {"backlog", "why does one read take seconds after a loop of 1/60 s?", examine_backlog},
    {"start-lag", "why does a short kernel on a texture cost a whole frame?", examine_start_lag, true},
    {"tiny-copy", "why does a tiny copy sometimes take milliseconds?", examine_tiny_copy},
    {"flush", "flush after each command, once, or never?", examine_flush},
    {"readback", "why does reading one int take so long?", examine_readback},
    {"driver", "what do this driver's calls cost?", examine_driver, true},
}};

std::vector<Problem> chosen_problems(const std::optional<std::string>& wanted) {
  std::vector<std::string> names;
  for (const Problem& problem : problems) {
    if (problem.name == wanted) return {problem};
    names.emplace_back(problem.name);
  }
  if (wanted)
    throw InputError(fmt::format("unknown problem '{}'{}", excerpt(*wanted), sim::suggestion(*wanted, names)));
  return {problems.begin(), problems.end()};
}

std::string_view status_name(Finding::Status status) {
  constexpr std::array<std::string_view, 4> names{"reproduced", "not reproduced here", "skipped", "measured"};
  return names.at(static_cast<std::size_t>(status));
}

Json json_of(const Finding& finding) {
  Json json{{"status", status_name(finding.status)}, {"verdict", finding.verdict}, {"advice", finding.advice}};
  for (const auto& [key, rows] : finding.tables) {
    json[key] = Json::array();
    for (const Row& row : rows) json[key].push_back(to_json(row));
  }
  return json;
}

void print_wrapped(std::string_view label, std::string_view text) {
  constexpr std::size_t width = 96;
  for (; !text.empty(); label = "") {
    const std::size_t end = text.size() > width ? std::min(text.rfind(' ', width), text.size()) : text.size();
    fmt::print("  {:<11}{}\n", label, text.substr(0, end));
    text = trim(text.substr(end));
  }
}

}  // namespace

void execute(const DoctorCommand& command) {
  const std::vector<Problem> chosen = chosen_problems(command.problem);
  const bool wants_gl =
      std::any_of(chosen.begin(), chosen.end(), [](const Problem& problem) { return problem.uses_gl; });
  const ExperimentContext context = with_cl_errors([&] { return ExperimentContext(command, wants_gl); });
  const std::string renderer = context.graphics() != nullptr ? context.graphics()->interop.gl_renderer() : "";
  Json json{{"device", context.device().name}, {"driver", context.device().driver}, {"renderer", renderer}};
  if (!command.json) {
    fmt::print("{}, driver {}{}{}\n", context.device().name, context.device().driver,
               renderer.empty() ? "" : "; OpenGL on ", renderer);
  }

  std::vector<Finding> findings;
  for (const Problem& problem : chosen) {
    if (interrupted()) throw Error("interrupted");
    if (!command.json) fmt::print("\n{}: {}\n", problem.name, problem.question);
    const Finding& finding = findings.emplace_back(with_cl_errors([&] { return problem.examine(context); }));
    json["problems"][problem.name] = json_of(finding);
    for (std::size_t index = 0; index < finding.tables.size() && !command.json; ++index) {
      if (index > 0) fmt::print("\n");
      print_table(finding.tables[index].second);
    }
  }
  if (command.json) return print_json(json);

  fmt::print("\nAdvice\n");
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    const Finding& finding = findings[index];
    print_wrapped(chosen[index].name,
                  fmt::format("{}: {} {}", status_name(finding.status), finding.verdict, finding.advice));
  }
}

}  // namespace substep::app
