#pragma once

#include <atomic>
#include <string>

namespace substep::app {

/// Written beforehand, since a handler cannot allocate.
struct CrashText {
  std::string kernels;  ///< "the kernel 'move'", or "one of the kernels 'a', 'b'".
  std::string advice;
};

/// A handler can reach nothing but a global.
inline std::atomic<const CrashText*> crash_text{nullptr};

/// From now on, a crash on any thread prints `crash_text`, which must be set.
void catch_crashes();

}  // namespace substep::app
