#pragma once

// The layer hooks OpenCL 3.0's functions, where the rest of Substep needs only those of 1.2.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

namespace substep::layer {

using Table = cl_icd_dispatch;

/// The functions that calls are passed on to. A hook gets no context argument, so this is global.
inline Table below{};

/// Sets `below`, and returns the same functions with the layer's own in place of those that it hooks.
[[nodiscard]] Table hooked_table(const Table& driver);

/// Whether the ICD loader has put the layer in place, so that the preloaded functions have nothing to add.
[[nodiscard]] bool loaded_as_layer();

}  // namespace substep::layer
