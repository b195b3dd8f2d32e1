#pragma once

// OpenCL's C++ bindings, set up the same way everywhere. Installed headers never include this.

#include <substep/error.hpp>
#include <substep/opencl.hpp>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string>
#include <string_view>

namespace substep {

/// For example "clCreateBuffer failed with CL_OUT_OF_RESOURCES (-5): ...", with what that usually means.
[[nodiscard]] std::string describe_failure(std::string_view call, cl_int code);

/// Throws Error unless `code` is CL_SUCCESS.
void check(cl_int code, std::string_view call);

/// Runs `action`, turning the bindings' terse exceptions into Error.
template <typename Action>
decltype(auto) with_cl_errors(Action&& action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    throw Error(describe_failure(error.what(), error.err()));
  }
}

/// A second owner of a handle that the caller keeps.
template <typename Wrapper, typename Handle>
[[nodiscard]] Wrapper retained(Handle handle) {
  return Wrapper(handle, true);
}

}  // namespace substep
