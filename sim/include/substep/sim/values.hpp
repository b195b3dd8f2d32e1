#pragma once

// The kinds of value that particles have.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

struct Vector3 {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;

  friend bool operator==(const Vector3&, const Vector3&) = default;
};

/// What `real` is in a scene's kernels.
enum class Precision { float32, float64 };

[[nodiscard]] constexpr std::size_t bytes_per_real(Precision precision) {
  return precision == Precision::float64 ? sizeof(double) : sizeof(float);
}

/// An OpenCL C scalar or vector type. `real` is float or double, by the scene's precision.
struct ValueType {
  enum class Scalar { real, float32, float64, int32, uint32, uint64, uint16, uint8 };

  Scalar scalar = Scalar::real;
  std::size_t components = 1;

  /// From a name such as "real", "float4" or "uint".
  [[nodiscard]] static std::optional<ValueType> named(std::string_view name);
  [[nodiscard]] std::string name() const;
  /// With float or double in place of real.
  [[nodiscard]] ValueType resolved(Precision precision) const;
  [[nodiscard]] bool is_whole() const {
    return scalar != Scalar::real && scalar != Scalar::float32 && scalar != Scalar::float64;
  }
  /// The scalars that it takes the room of: a vector of three takes that of four.
  [[nodiscard]] std::size_t lanes() const { return components == 3 ? 4 : components; }
  [[nodiscard]] std::size_t bytes(Precision precision) const;

  /// One component of the value stored at `at`.
  [[nodiscard]] double read(const char* at, std::size_t component, Precision precision) const;

  friend bool operator==(const ValueType&, const ValueType&) = default;
};

/// Declares a persistent array, with a value for each particle. Hashing, saving and checkpoints follow from it.
struct ArraySpec {
  std::string name;
  ValueType type;
  bool exported = false;  ///< Saved as columns in particle files. It must follow the order of the positions.
};

/// A field's cells along each axis.
struct FieldSize {
  std::size_t x = 1;
  std::size_t y = 1;
  std::optional<std::size_t> z;  ///< Empty in two dimensions.

  [[nodiscard]] std::size_t cells() const { return x * y * z.value_or(1); }
  friend bool operator==(const FieldSize&, const FieldSize&) = default;
};

/// One number for each particle, from a solver's own arrays.
struct Column {
  std::string name;
  std::vector<double> values;
};

}  // namespace substep::sim
