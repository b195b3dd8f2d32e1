#pragma once

#include "commands.hpp"

#include <variant>

namespace substep::app {

using Command = std::variant<RunCommand, SimulateCommand, BenchCommand, DevicesCommand, ScenesCommand, ReportCommand,
                             DoctorCommand, NewCommand, ValidateCommand, RecordCommand, LaunchLoopCommand>;

/// Empty if the help or the version was asked for, and has been printed. Throws InputError.
[[nodiscard]] std::optional<Command> parse_command_line(std::vector<std::string> arguments);

}  // namespace substep::app
