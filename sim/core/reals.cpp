#include "core/reals.hpp"

#include <cstring>

namespace substep::sim {

std::vector<std::byte> encode_reals(std::span<const double> values, Precision precision) {
  const auto as = [&]<typename Real>(Real) {
    const std::vector<Real> converted(values.begin(), values.end());
    const auto bytes = std::as_bytes(std::span(converted));
    return std::vector<std::byte>(bytes.begin(), bytes.end());
  };
  return precision == Precision::float64 ? as(0.0) : as(0.0F);
}

std::vector<double> decode_reals(std::span<const std::byte> bytes, Precision precision) {
  const auto as = [&]<typename Real>(Real) {
    std::vector<Real> values(bytes.size() / sizeof(Real));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return std::vector<double>(values.begin(), values.end());
  };
  return precision == Precision::float64 ? as(0.0) : as(0.0F);
}

}  // namespace substep::sim
