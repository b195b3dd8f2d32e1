#pragma once

#include "core/box.hpp"
#include "core/kernel_device.hpp"

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// What goes before a user's source, so that the macros of kernels/custom/fields.cl know these fields. `box` is as the
/// kernels see it, and `range` is the size of the field that those of this program run over.
[[nodiscard]] std::string field_source(std::span<const FieldSpec> fields, const Box& box, const FieldSize& range,
                                       const KernelDevice& device);

}  // namespace substep::sim
