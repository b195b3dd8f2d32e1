#pragma once

// Chooses the shapes of work-groups by timing them on the user's device.

#include "core/group_choice.hpp"

#include <substep/sim/kernel.hpp>

#include <functional>
#include <vector>

namespace substep::sim {

/// Runs the whole of the pass with this index, waits for it, and returns how long that took.
using TimePass = std::function<Seconds(std::size_t)>;
/// A pass's times: for each of its shapes, one in each round. Empty if it has no choice.
using ShapeTimes = std::vector<std::vector<Seconds>>;

/// Whether some of the passes have a choice, and the others are short enough to be run for its sake.
[[nodiscard]] bool worth_tuning(const Passes& passes);
/// Runs whole steps in order for about a fifth of a second, with each shape in turn, and leaves the usual shapes
/// chosen. Steps that are too slow for that give no times.
[[nodiscard]] std::vector<ShapeTimes> time_shapes(const Passes& passes, const TimePass& time_pass);
/// The index of the fastest shape, or 0 unless that is clearly faster than the usual one.
[[nodiscard]] std::size_t best_shape(const ShapeTimes& times);

/// Steps `workload` from its step 0 on, and blocks.
[[nodiscard]] TimePass pass_timer(Workload& workload, cl_command_queue queue);

/// Gives the passes the shapes that the cache has for `subject`, or else measures them and keeps them there. With the
/// cache off they keep the usual ones. Returns whether it ran steps.
[[nodiscard]] bool choose_shapes(const Passes& passes, const DeviceInfo& device, const std::string& subject,
                                 const TimePass& time_pass);

}  // namespace substep::sim
