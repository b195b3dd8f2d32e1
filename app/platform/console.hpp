#pragma once

// The terminal, and what the user does to it.

namespace substep::app {

/// Has the terminal show UTF-8 for as long as the program runs. Call it first.
void prepare_console();
/// Closes a terminal that was opened for this program alone, as Windows does at a double click.
void close_own_console();
/// Says why the program ends: on standard error, and in a dialog where no terminal will be left to read that in.
void report_failure(const char* message);
/// Whether standard error is a terminal that obeys escape codes.
[[nodiscard]] bool errors_go_to_terminal();

/// Makes Ctrl-C, a request to terminate, or a closed terminal end the work in good order. Another of the first two, two
/// seconds later, ends the process.
void catch_interrupts();
[[nodiscard]] bool interrupted();

/// Turns a closed pipe or a limit on file size into a failed write, where the system would end the process.
void survive_failed_writes();

}  // namespace substep::app
