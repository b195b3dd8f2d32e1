#include "run/input.hpp"

#include <algorithm>

namespace substep::app {
namespace {

// Long enough that a pause between two movements of the mouse does not drop the frame rate.
constexpr Seconds idle_after{0.75};
// A sleep that ends before this share of its length was ended by an event. The rest allows for a coarse timer.
constexpr double interrupted_share = 0.9;

}  // namespace

void Input::poll() {
  for (const render::Key key : surface_.poll(Seconds{})) keys_.push_back(key);
}

void Input::sleep_until_event() {
  const Instant asleep = host_now();
  keys_ = surface_.poll(longest_sleep);
  if (host_now() - asleep < interrupted_share * longest_sleep) last_activity_ = host_now();
}

void Input::note_background_work() {
  last_activity_ = std::max(last_activity_, host_now() - idle_after / 2);
}

bool Input::idle() const {
  return host_now() - last_activity_ > idle_after;
}

}  // namespace substep::app
