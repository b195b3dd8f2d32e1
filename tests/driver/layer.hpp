#pragma once

// What the parts of the test driver share.

#include "driver.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <mutex>

namespace substep::test_driver {

/// A layer's functions get no context argument, so this much is global.
struct Layer {
  std::mutex mutex;  ///< Guards the rest. Never held across a call to the driver below.
  Faults faults;
  Counts counts;
  bool loaded = false;
};
[[nodiscard]] Layer& layer();
[[nodiscard]] Faults faults();
/// Adds to a count, and returns the sum.
std::int64_t count(std::int64_t Counts::*which, std::int64_t change = 1);

/// Each part wraps functions of `table`, and passes calls on to what was there before.
void wrap_for_sharing(cl_icd_dispatch& table);
void wrap_for_queues(cl_icd_dispatch& table);
void wrap_for_descriptions(cl_icd_dispatch& table);
void wrap_for_objects(cl_icd_dispatch& table);

/// Its place among its platform's devices, from 1.
[[nodiscard]] int number_of(cl_device_id device);

/// Answers a clGet*Info call with `size` bytes.
cl_int answer(const void* bytes, std::size_t size, std::size_t room, void* value, std::size_t* size_out);

/// For functions that return an object, and their status through a pointer.
inline std::nullptr_t refuse(cl_int* status, cl_int code) {
  if (status != nullptr) *status = code;
  return nullptr;
}

}  // namespace substep::test_driver
