#pragma once

// The test driver: an OpenCL layer that makes PoCL misbehave as real drivers do, and counts what is asked of it.
// The ICD loader takes it from OPENCL_LAYERS. A program that links it calls these functions. Any other program takes
// its faults from SUBSTEP_TEST_FAULTS, and leaves its counts as JSON in the file that SUBSTEP_TEST_COUNTS names.

#include <cstdint>
#include <string>
#include <vector>

namespace substep::test_driver {

enum class Timestamps { honest, zero, too_fast, too_slow, reversed, start_before_submit };

enum class Platform { own, intel, rusticl };

enum class Sharing {
  absent,
  refused,  ///< Listed, but no context can be made with it.
  hollow,   ///< Every call succeeds, and no byte reaches OpenGL.
  emulated,
};

/// As text, the fields' names with `=value` where they are not flags, between commas: "lazy,timestamps=zero".
struct Faults {
  bool lazy = false;  ///< Nothing starts until its queue is flushed.
  Timestamps timestamps = Timestamps::honest;
  int start_lag_ms = 0;     ///< From a flush until its commands may start.
  int outlier_every = 0;    ///< One launch in this many takes 8 ms longer.
  int slow_copy_every = 0;  ///< One copy between buffers in this many takes 8 ms longer.
  int blocking_every = 0;   ///< One enqueue in this many waits for the queue, and then for 20 ms more.
  Sharing sharing = Sharing::absent;
  bool nvidia_sharing = false;  ///< On Windows, Direct3D's sharing has NVIDIA's names and not Khronos's.
  bool single_item_groups = false;
  bool pose_as_gpu = false;
  bool no_doubles = false;            ///< The device lists no double precision.
  Platform platform = Platform::own;  ///< Whose name the platform takes.
  bool no_devices = false;
  int old_device = 0;           ///< The device with this number, from 1, reports OpenCL 1.1.
  int slow_device = 0;          ///< Every launch on the device with this number, from 1, takes 8 ms longer.
  int slow_first_launches = 0;  ///< This many launches take 8 ms longer, as where kernels are compiled late.
  bool idle_kernels = false;    ///< A launch runs nothing, so more work takes no longer.
  int failing_allocation = 0;   ///< The buffer with this number, from 1, cannot be allocated.
  int lost_after_flushes = 0;
};

struct Counts {
  std::int64_t live_objects = 0;  ///< Contexts, queues, buffers, programs, kernels and events.
  std::int64_t open_maps = 0;
  std::int64_t allocations = 0;
  std::int64_t launches = 0;
  std::int64_t flushes = 0;
  std::int64_t blocking_calls = 0;  ///< clFinish, blocking transfers, and waits for unfinished events.
  std::int64_t acquires = 0;
  std::vector<std::string> violations;  ///< Of the rules of sharing with OpenGL and Direct3D.
};

/// Also restarts every count but those of live objects and open maps.
void set_faults(const Faults& faults);
[[nodiscard]] Counts counts();
/// Whether the ICD loader has put the layer in place.
[[nodiscard]] bool loaded();

}  // namespace substep::test_driver
