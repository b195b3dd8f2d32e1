#pragma once

#include "compute/program.hpp"

#include <substep/device.hpp>

#include <string>

namespace substep::sim {

struct BuiltProgram {
  cl::Program program;
  /// From describe_kernels(). Only a program built from source can tell them, so they are kept beside its binary.
  std::string signatures;
};

/// Builds `source`, or takes its binary from the user's cache folder. An entry that is damaged, or that the driver
/// refuses, is built again. A cache that cannot be written is no error.
[[nodiscard]] BuiltProgram build_cached(const Compute& compute, const std::string& source, const std::string& options);

}  // namespace substep::sim
