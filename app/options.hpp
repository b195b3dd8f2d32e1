#pragma once

#include "base/text.hpp"

#include <substep/sim/parameters.hpp>

#include <CLI/App.hpp>

#include <functional>
#include <optional>
#include <string>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track of a std::function within CLI11.
namespace substep::app {

/// Adds options to a command. Values are checked as a scene's parameters are, so that all messages read alike.
class Options {
 public:
  Options(CLI::App& command, std::string group) : command_(command), group_(std::move(group)) {}

  CLI::Option* text(const std::string& flag, const std::string& placeholder, const std::string& help,
                    const std::function<void(const std::string&)>& store) {
    return command_.add_option_function<std::string>(flag, store, help)
        ->type_name(placeholder)
        ->group(group_)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  void text(const std::string& flag, const std::string& placeholder, const std::string& help,
            std::optional<std::string>& value) {
    text(flag, placeholder, help, [&value](const std::string& given) { value = given; });
  }

  CLI::Option* number(const sim::ParameterSpec& spec, const std::function<void(double)>& store) {
    return text(spec.key, spec.is_choice() ? join(spec.words, "|") : spec.unit, spec.help,
                [spec, store](const std::string& given) {
                  sim::Parameters parameter;
                  parameter.declare({spec});
                  parameter.set(spec.key, given);
                  store(parameter.at(spec.key).value);
                });
  }

  template <typename Count>
  CLI::Option* count(sim::ParameterSpec spec, Count& value) {
    spec.whole = true;
    if (spec.max == 0.0) spec.max = largest_count;
    return number(spec, [&value](double given) { value = static_cast<std::uint64_t>(given); });
  }

  template <typename Enum, typename Names>
  void choice(const std::string& flag, const std::string& help, const Names& names, Enum& value) {
    number({.key = flag, .help = help, .words = {names.begin(), names.end()}},
           [&value](double index) { value = static_cast<Enum>(index); });
  }

  void flag(const std::string& name, const std::string& help, bool& value, bool when_given = true) {
    command_
        .add_flag_callback(
            name, [&value, when_given] { value = when_given; }, help)
        ->group(group_);
  }

 private:
  static constexpr double largest_count = 0x1p53 - 1;  // Options are parsed as doubles, which are exact up to here.

  CLI::App& command_;
  std::string group_;
};

}  // namespace substep::app
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
