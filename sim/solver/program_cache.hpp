#pragma once

#include "compute/program.hpp"

#include <substep/device.hpp>

#include <functional>

namespace substep::sim {

struct BuiltProgram {
  cl::Program program;
  std::string notes;
};

/// Reads from a program what only one built from source can tell, to be kept beside its binary.
using Annotator = std::function<std::string(const cl::Program&)>;

/// Builds `source`, or takes its binary from the user's cache folder. An entry that is damaged, or that the driver
/// refuses, is built again. A cache that cannot be written is no error.
[[nodiscard]] BuiltProgram build_cached(const Compute& compute, const std::string& source, const std::string& options,
                                        const Annotator& annotate = {});

}  // namespace substep::sim
