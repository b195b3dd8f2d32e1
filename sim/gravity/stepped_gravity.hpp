#pragma once

#include "gravity/midpoint_gravity.hpp"

namespace substep::sim {

/// A step that ends in a pass to integrate. Any way to sum the forces at the midpoints puts its passes before that one.
class SteppedGravity : public MidpointGravity {
 protected:
  /// The forces are the sum of `lanes` arrays of `padded_count` real4s, with the potential in w.
  SteppedGravity(ParticleStore& store, std::uint32_t padded_count, std::uint32_t lanes);

  virtual void prepare_forces(const Parameters& parameters) = 0;

  cl::Buffer sums;

 private:
  void prepare_steps(const Parameters& parameters) final;

  cl::Kernel integrate_;
};

}  // namespace substep::sim
