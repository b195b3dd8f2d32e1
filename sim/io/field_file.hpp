#pragma once

// Fields as images and as NumPy's arrays, as docs/formats.md describes them.

#include "core/field_data.hpp"

#include <filesystem>

namespace substep::sim {

/// Whether its ending is that of a format that save_field() writes.
[[nodiscard]] bool named_as_field_file(const std::filesystem::path& path);

/// Reads a PNG, a JPEG or a .npy file, whatever its name, as values of `type`, which is not `real`. Throws InputError,
/// with the path.
[[nodiscard]] FieldData load_field(const std::filesystem::path& path, ValueType type);

/// What an image shows of a field. A .npy file holds all of it.
struct FieldImage {
  enum class Channels { colour, x, y, z, w, length };

  Channels channels = Channels::x;  ///< `colour` takes x, y and z as red, green and blue. The others give grey.
  double low = 0.0;                 ///< Black...
  double high = 1.0;                ///< ...and white.
  std::size_t slice = 0;            ///< Its z.
};

/// Writes .npy, PNG or JPEG, as the ending says. Throws Error, and then leaves the file that was there as it was.
void save_field(const std::filesystem::path& path, const FieldData& field, const FieldImage& image);

}  // namespace substep::sim
