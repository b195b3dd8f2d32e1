#include "command_line.hpp"
#include "common/kernel_crash.hpp"
#include "platform/console.hpp"

#include <substep/error.hpp>

#include <cstdio>

namespace {

int fail(const char* message, int status) {
  substep::app::report_failure(message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace substep;
  app::prepare_console();
  try {
    if (const auto command = app::parse_command_line({argv + 1, argv + argc})) {
      // A recorded program gets its signals as it would have without Substep.
      if (!std::holds_alternative<app::RecordCommand>(*command)) app::catch_interrupts();
      if (std::holds_alternative<app::RunCommand>(*command)) app::close_own_console();
      std::visit([](const auto& chosen) { app::execute(chosen); }, *command);
    }
    return std::fflush(stdout) == 0 ? 0 : fail("cannot write to standard output", 1);
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("the host is out of memory; use fewer particles", 1);
  } catch (const std::exception& error) {
    return fail((error.what() + app::advice_on_lost_device(error.what())).c_str(), 1);
  }
}
