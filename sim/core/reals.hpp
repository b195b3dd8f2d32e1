#pragma once

// Between the host's doubles and the device's reals.

#include <substep/sim/values.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

namespace substep::sim {

[[nodiscard]] std::vector<std::byte> encode_reals(std::span<const double> values, Precision precision);
[[nodiscard]] std::vector<double> decode_reals(std::span<const std::byte> bytes, Precision precision);

/// The struct of doubles that starts at values[index * its size].
template <typename Struct>
[[nodiscard]] Struct struct_at(std::span<const double> values, std::size_t index) {
  std::array<double, sizeof(Struct) / sizeof(double)> fields{};
  std::ranges::copy(values.subspan(index * fields.size(), fields.size()), fields.begin());
  return std::bit_cast<Struct>(fields);
}

/// Adds the doubles that `fields` holds.
template <typename Struct>
void append_struct(std::vector<double>& values, const Struct& fields) {
  const auto added = std::bit_cast<std::array<double, sizeof(Struct) / sizeof(double)>>(fields);
  values.insert(values.end(), added.begin(), added.end());
}

}  // namespace substep::sim
