#pragma once

#include "gl/gl.hpp"

#include <substep/handoff.hpp>

#include <array>
#include <functional>

namespace substep {

/// Makes hand-offs of one path, given the size of a snapshot. Throws Error, with the reason, where it cannot.
using HandoffFactory = std::function<std::unique_ptr<Handoff>(std::size_t bytes)>;

// `gl` must outlive the factory and all that it makes. Each throws Error if the path is ruled out from the start.
[[nodiscard]] HandoffFactory external_memory_factory(const Gl& gl, const Compute& compute);
/// `compute` must have been made with gl_context_properties().
[[nodiscard]] HandoffFactory gl_sharing_factory(const Gl& gl, const Compute& compute);
[[nodiscard]] HandoffFactory mapped_ring_factory(const Gl& gl, const Compute& compute);

}  // namespace substep
