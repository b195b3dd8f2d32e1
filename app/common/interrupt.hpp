#pragma once

namespace substep::app {

/// Makes Ctrl-C, or a request to terminate, end the work in good order. Another, two seconds later, ends the process.
void catch_interrupts();
[[nodiscard]] bool interrupted();

}  // namespace substep::app
