#pragma once

#include "gl/gl.hpp"

#include <substep/units.hpp>

#include <optional>

namespace substep {

/// Says when OpenGL's commands finished on the GPU, on the host's clock, with nobody waiting for them meanwhile.
class GpuClock {
 public:
  explicit GpuClock(const Gl& gl) : gl_(gl), query_(gl) {}

  /// Marks the commands issued so far, in place of any earlier mark.
  void mark();
  /// When the GPU passed the mark, waiting if it has not. Empty if the driver's answer cannot be true.
  [[nodiscard]] std::optional<Instant> passed();

 private:
  void align();

  const Gl& gl_;
  GlQuery query_;
  Instant marked_;
  Instant aligned_;
  Instant gpu_origin_;  ///< The host's time when the GPU's was 0.
};

}  // namespace substep
