#pragma once

// The readers and writers behind load_field() and save_field(). Their errors do not name the file.

#include "io/field_file.hpp"

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace substep::sim {

[[nodiscard]] bool looks_like_npy(std::string_view bytes);
[[nodiscard]] FieldData parse_npy(std::string_view bytes, ValueType type);
void write_npy(std::ostream& out, const FieldData& field);

enum class ImageFormat { png, jpeg };
[[nodiscard]] std::optional<ImageFormat> image_format_of(std::string_view bytes);
[[nodiscard]] FieldData parse_image(std::string_view bytes, ValueType type);
/// Returns the bytes of the file.
[[nodiscard]] std::string encode_image(const FieldData& field, const FieldImage& image, ImageFormat format);

// What they share.

/// Of one cell. A field's type is never `real`, so no precision is needed.
[[nodiscard]] inline std::size_t cell_bytes(ValueType type) {
  return type.bytes(Precision::float32);
}
/// Throws InputError unless there are from 1 to `most_cells` cells.
void check_field_size(const FieldSize& size);

/// Calls `use` with a zero of the C++ type of `scalar`.
template <typename Use>
void with_scalar_type(ValueType::Scalar scalar, Use use) {
  switch (scalar) {
    case ValueType::Scalar::real:
    case ValueType::Scalar::float32: return use(float{});
    case ValueType::Scalar::float64: return use(double{});
    case ValueType::Scalar::int32: return use(std::int32_t{});
    case ValueType::Scalar::uint32: return use(std::uint32_t{});
    case ValueType::Scalar::uint64: return use(std::uint64_t{});
    case ValueType::Scalar::uint16: return use(std::uint16_t{});
    case ValueType::Scalar::uint8: return use(std::uint8_t{});
  }
}

}  // namespace substep::sim
