#pragma once

#include "core/signature.hpp"
#include "core/simulation_core.hpp"

namespace substep::sim {

/// A user's source, built. A field's size is a constant in the kernels that run over it, so there is a build for each
/// such size.
class UserBuilds {
 public:
  /// Throws InputError with the compiler's messages.
  UserBuilds(const SimulationCore& core, const Scene& scene);

  /// Throws InputError if there is no such kernel.
  [[nodiscard]] const Signature& signature(const std::string& kernel) const;
  /// To run over `field`, or over the particles if that is null.
  [[nodiscard]] Kernel kernel(const std::string& name, const FieldSpec* field);
  /// "FILE:LINE: kernel NAME: ", to start a message with.
  [[nodiscard]] std::string place_of(const std::string& kernel) const;

 private:
  [[nodiscard]] Program build(const FieldSize& range) const;

  const SimulationCore& core_;
  const Scene& scene_;
  std::vector<std::pair<FieldSize, Program>> programs_;
};

}  // namespace substep::sim
