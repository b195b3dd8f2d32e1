#pragma once

namespace substep::app {

/// Makes Ctrl-C, a request to terminate, or a closed terminal end the work in good order. Another of the first two, two
/// seconds later, ends the process.
void catch_interrupts();
[[nodiscard]] bool interrupted();

/// Turns a closed pipe or a limit on file size into a failed write, where the system would end the process.
void survive_failed_writes();

}  // namespace substep::app
