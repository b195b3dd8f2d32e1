#include "platform/stop_requests.hpp"

#include "platform/console.hpp"

#include <atomic>
#include <ctime>

namespace substep::app {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<std::time_t> first_stop_request{0};

}  // namespace

// Wrappers such as `timeout` deliver one signal twice, so only a later one counts as insisting.
bool note_stop_request() {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  return !first_stop_request.compare_exchange_strong(first, now) && now > first + 1;
}

bool interrupted() {
  return first_stop_request != 0;
}

}  // namespace substep::app
