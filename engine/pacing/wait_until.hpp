#pragma once

#include "pacing/grant.hpp"

#include <condition_variable>
#include <mutex>

namespace substep {

/// Waits on the host's clock until `done`, or until `moment`, which may be `never`.
template <typename Predicate>
void wait_until(std::condition_variable& signal, std::unique_lock<std::mutex>& lock, Instant moment, Predicate done) {
  if (moment == never) {
    signal.wait(lock, done);
  } else {
    signal.wait_until(lock, std::chrono::time_point_cast<std::chrono::nanoseconds>(moment), done);
  }
}

}  // namespace substep
