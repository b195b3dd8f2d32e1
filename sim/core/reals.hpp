#pragma once

// Between the host's doubles and the device's reals.

#include <substep/sim/values.hpp>

#include <span>
#include <vector>

namespace substep::sim {

[[nodiscard]] std::vector<std::byte> encode_reals(std::span<const double> values, Precision precision);
[[nodiscard]] std::vector<double> decode_reals(std::span<const std::byte> bytes, Precision precision);

}  // namespace substep::sim
