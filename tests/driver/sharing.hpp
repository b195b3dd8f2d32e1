#pragma once

// What the emulations of sharing have in common: the rules, and the acquire and release that check them.

#include "layer.hpp"

#include <functional>

namespace substep::test_driver {

inline constexpr int rubbish = 0xA5;

/// The graphics API's side of a shared object.
struct SharedResource {
  std::function<void()> spoil;  ///< Fills it with rubbish.
  std::function<void(cl_command_queue, cl_mem)> deliver;
  std::function<bool()> exists;
};

void add_shared(cl_mem memory, SharedResource resource);
/// Notes a broken rule unless it `holds`.
void require(bool holds, const char* rule);
void note_acquire(cl_uint memory_count, const cl_mem* memory);
void note_release(cl_command_queue queue, cl_uint memory_count, const cl_mem* memory);

}  // namespace substep::test_driver
