#include <substep/sim/values.hpp>

#include "base/bytes.hpp"

#include <fmt/format.h>

#include <array>

namespace substep::sim {
namespace {

struct ScalarTraits {
  std::string_view name;
  std::size_t bytes;
  double (*read)(const char* at);
};

template <typename Number>
constexpr ScalarTraits traits_of(std::string_view name) {
  return {name, sizeof(Number),
          [](const char* at) { return static_cast<double>(read_number<Number>(at, std::endian::native)); }};
}

// In the order of ValueType::Scalar.
constexpr std::array<ScalarTraits, 8> scalar_traits{
    traits_of<float>("real"),           traits_of<float>("float"),        traits_of<double>("double"),
    traits_of<std::int32_t>("int"),     traits_of<std::uint32_t>("uint"), traits_of<std::uint64_t>("ulong"),
    traits_of<std::uint16_t>("ushort"), traits_of<std::uint8_t>("uchar")};

const ScalarTraits& traits(ValueType::Scalar scalar) {
  return scalar_traits.at(static_cast<std::size_t>(scalar));
}

}  // namespace

std::optional<ValueType> ValueType::named(std::string_view name) {
  for (std::size_t scalar = 0; scalar < scalar_traits.size(); ++scalar) {
    for (const std::size_t components : {1U, 2U, 3U, 4U, 8U, 16U}) {
      const ValueType type{static_cast<Scalar>(scalar), components};
      if (type.name() == name) return type;
    }
  }
  return std::nullopt;
}

std::string ValueType::name() const {
  return components == 1 ? std::string(traits(scalar).name) : fmt::format("{}{}", traits(scalar).name, components);
}

ValueType ValueType::resolved(Precision precision) const {
  if (scalar != Scalar::real) return *this;
  return {precision == Precision::float64 ? Scalar::float64 : Scalar::float32, components};
}

std::size_t ValueType::bytes(Precision precision) const {
  return traits(resolved(precision).scalar).bytes * lanes();
}

double ValueType::read(const char* at, std::size_t component, Precision precision) const {
  const ScalarTraits& stored = traits(resolved(precision).scalar);
  return stored.read(at + component * stored.bytes);
}

}  // namespace substep::sim
