#pragma once

#include "core/signature.hpp"

#include <substep/sim/kernel.hpp>

namespace substep::sim {

struct Program::State {
  cl::Program program;
  std::map<std::string, Signature> signatures;  ///< Of its kernels, by name.
  Precision precision = Precision::float32;
};

}  // namespace substep::sim
