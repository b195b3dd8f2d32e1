// Fields as PNG and JPEG, through stb and libexif.

#include "base/text.hpp"
#include "io/field_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <type_traits>
#include <vector>

namespace substep::sim {
namespace {

constexpr std::size_t largest_for_stb = std::numeric_limits<int>::max();  // It counts bytes in an int.

/// Where a pixel of the upright picture is stored. A camera stores what its sensor saw, however it was held.
struct ImageOrientation {
  bool transposed = false;  ///< The stored rows are the picture's columns.
  bool reverses_rows = false;
  bool reverses_columns = false;
};

ImageOrientation exif_orientation(const unsigned char* bytes, int size) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new_from_data(bytes, static_cast<unsigned>(size)),
                                                            exif_data_unref);
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return {};
  const ExifShort code = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return {.transposed = code >= 5 && code <= 8,
          .reverses_rows = code == 3 || code == 4 || code == 6 || code == 7,
          .reverses_columns = code == 2 || code == 3 || code == 7 || code == 8};
}

[[noreturn]] void refuse_image() {
  const std::string_view reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
  if (reason == "too large" || reason == "outofmem") throw InputError("the image is too large to decode");
  throw InputError(
      fmt::format("the image is damaged, cut short or of a rare kind (the decoder says '{}')", excerpt(reason)));
}

template <typename Number>
Number from_image_sample(std::uint16_t sample) {
  constexpr unsigned white = std::numeric_limits<std::uint16_t>::max();
  constexpr unsigned per_byte_level = white / 255;
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<Number>(sample) / static_cast<Number>(white);
  } else if constexpr (std::is_same_v<Number, std::uint16_t>) {
    return sample;
  } else {
    return static_cast<Number>((sample + per_byte_level / 2) / per_byte_level);
  }
}

template <typename Number>
void fill_from_samples(FieldData& field, const std::uint16_t* samples, ImageOrientation orientation) {
  const std::size_t stored_width = orientation.transposed ? field.size.y : field.size.x;
  const std::size_t stored_height = orientation.transposed ? field.size.x : field.size.y;
  const std::size_t components = field.type.components;
  const std::size_t stride = cell_bytes(field.type);
  char* cell = field.bytes.data();
  for (std::size_t y = 0; y < field.size.y; ++y) {
    for (std::size_t x = 0; x < field.size.x; ++x, cell += stride) {
      std::size_t column = orientation.transposed ? y : x;
      std::size_t row = orientation.transposed ? x : y;
      if (orientation.reverses_columns) column = stored_width - 1 - column;
      if (orientation.reverses_rows) row = stored_height - 1 - row;
      for (std::size_t component = 0; component < components; ++component) {
        const auto value = from_image_sample<Number>(samples[(row * stored_width + column) * components + component]);
        std::memcpy(cell + component * sizeof(Number), &value, sizeof(Number));
      }
    }
  }
}

// A component that the type lacks is 0.
double shown_value(const char* cell, ValueType type, FieldImage::Channels channels, std::size_t channel) {
  const auto component = [&](std::size_t index) {
    return index < type.components ? type.read(cell, index, Precision::float32) : 0.0;
  };
  if (channels == FieldImage::Channels::colour) return component(channel);
  if (channels != FieldImage::Channels::length) {
    return component(static_cast<std::size_t>(channels) - static_cast<std::size_t>(FieldImage::Channels::x));
  }
  double squares = 0.0;
  for (std::size_t index = 0; index < type.components; ++index) squares += component(index) * component(index);
  return std::sqrt(squares);
}

std::vector<std::uint8_t> shown_pixels(const FieldData& field, const FieldImage& image, std::size_t channels) {
  const std::size_t cells = field.size.x * field.size.y;
  const std::size_t stride = cell_bytes(field.type);
  const char* cell = field.bytes.data() + image.slice * cells * stride;
  std::vector<std::uint8_t> pixels;
  pixels.reserve(cells * channels);
  for (std::size_t left = cells; left > 0; --left, cell += stride) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const double share =
          (shown_value(cell, field.type, image.channels, channel) - image.low) / (image.high - image.low);
      // What is not a number is black.
      pixels.push_back(static_cast<std::uint8_t>(share > 0.0 ? std::lround(255.0 * std::min(share, 1.0)) : 0));
    }
  }
  return pixels;
}

}  // namespace

std::optional<ImageFormat> image_format_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return ImageFormat::png;
  if (bytes.starts_with("\xFF\xD8\xFF")) return ImageFormat::jpeg;
  return std::nullopt;
}

FieldData parse_image(std::string_view bytes, ValueType type) {
  if (type.components > 4) {
    throw InputError(fmt::format("an image has at most 4 channels, so it cannot fill a field of {}", type.name()));
  }
  if (bytes.size() > largest_for_stb) throw InputError("an image's file may have 2 GiB at most");
  const auto* const start = reinterpret_cast<const unsigned char*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(start, size, &width, &height, &channels) == 0) {
    // That tries every format in turn, and so gives the last one's reason. A load fails at the same byte, with its own.
    stbi_image_free(stbi_load_from_memory(start, size, &width, &height, &channels, 1));
    refuse_image();
  }
  FieldData field{.size = {static_cast<std::size_t>(width), static_cast<std::size_t>(height)}, .type = type};
  check_field_size(field.size);
  // The decoder does not check this size for overflow when it widens 8 bits to 16.
  if (field.size.cells() * 4 * sizeof(std::uint16_t) > largest_for_stb) {
    throw InputError(fmt::format("the image has {} by {} pixels, which is too large to decode; save it as .npy",
                                 with_commas(field.size.x), with_commas(field.size.y)));
  }
  const std::unique_ptr<std::uint16_t, void (*)(void*)> samples(
      stbi_load_16_from_memory(start, size, &width, &height, &channels, static_cast<int>(type.components)),
      stbi_image_free);
  if (!samples) refuse_image();

  const ImageOrientation orientation =
      image_format_of(bytes) == ImageFormat::jpeg ? exif_orientation(start, size) : ImageOrientation();
  field.size = {static_cast<std::size_t>(orientation.transposed ? height : width),
                static_cast<std::size_t>(orientation.transposed ? width : height)};
  field.bytes.resize(field.size.cells() * cell_bytes(type));
  with_scalar_type(type.scalar,
                   [&](auto zero) { fill_from_samples<decltype(zero)>(field, samples.get(), orientation); });
  return field;
}

std::string encode_image(const FieldData& field, const FieldImage& image, ImageFormat format) {
  constexpr std::size_t longest_jpeg_side = 65'535;
  constexpr int jpeg_quality = 95;  // Above 90, stb keeps colour at full resolution.
  const int channels = image.channels == FieldImage::Channels::colour ? 3 : 1;
  if (image.slice >= field.size.z.value_or(1)) throw Error(fmt::format("the field has no slice {}", image.slice));
  // Noise grows as it is compressed, and stb doubles its buffer as that fills.
  if ((field.size.x * static_cast<std::size_t>(channels) + 1) * field.size.y > largest_for_stb / 4 ||
      (format == ImageFormat::jpeg && std::max(field.size.x, field.size.y) > longest_jpeg_side)) {
    throw Error("the field is too large for such an image; save it as .npy");
  }
  const std::vector<std::uint8_t> pixels = shown_pixels(field, image, static_cast<std::size_t>(channels));
  std::string encoded;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  const auto width = static_cast<int>(field.size.x);
  const auto height = static_cast<int>(field.size.y);
  const int written =
      format == ImageFormat::png
          ? stbi_write_png_to_func(append, &encoded, width, height, channels, pixels.data(), 0)
          : stbi_write_jpg_to_func(append, &encoded, width, height, channels, pixels.data(), jpeg_quality);
  if (written == 0) throw Error("there is no memory to encode the image");
  return encoded;
}

}  // namespace substep::sim
