// NumPy's .npy files: a magic string, a version, the length of the header, the header as a Python dictionary with the
// keys descr, fortran_order and shape, and then the array's bytes.

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "io/field_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <ostream>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace substep::sim {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// Holds every value of every dtype exactly, 64-bit integers among them.
using NpyValue = std::variant<double, std::int64_t, std::uint64_t>;

struct NpyType {
  std::string_view code;  ///< As descr has it, after the byte order.
  std::size_t bytes = 0;
  NpyValue (*read)(const char* at, std::endian order) = nullptr;
};

struct NpyArray {
  NpyType type;
  std::endian order = std::endian::native;
  bool fortran_order = false;  ///< The first index runs fastest, and not the last.
  std::vector<std::size_t> shape;
  std::string_view data;
};

template <typename Number>
NpyValue read_npy_value(const char* at, std::endian order) {
  using Whole = std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>;
  return static_cast<std::conditional_t<std::is_integral_v<Number>, Whole, double>>(read_number<Number>(at, order));
}

// IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
NpyValue read_npy_half(const char* at, std::endian order) {
  const unsigned bits = read_number<std::uint16_t>(at, order);
  const unsigned exponent = (bits >> 10U) & 0x1FU;
  const unsigned fraction = bits & 0x3FFU;
  double size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  if (exponent != 0x1FU) {
    size = std::ldexp(static_cast<double>(exponent == 0 ? fraction : fraction + 0x400U),
                      static_cast<int>(std::max(exponent, 1U)) - 25);
  }
  return (bits & 0x8000U) != 0 ? -size : size;
}

constexpr std::array<NpyType, 12> npy_types{{{"b1", 1, read_npy_value<std::uint8_t>},
                                             {"i1", 1, read_npy_value<std::int8_t>},
                                             {"u1", 1, read_npy_value<std::uint8_t>},
                                             {"i2", 2, read_npy_value<std::int16_t>},
                                             {"u2", 2, read_npy_value<std::uint16_t>},
                                             {"i4", 4, read_npy_value<std::int32_t>},
                                             {"u4", 4, read_npy_value<std::uint32_t>},
                                             {"i8", 8, read_npy_value<std::int64_t>},
                                             {"u8", 8, read_npy_value<std::uint64_t>},
                                             {"f2", 2, read_npy_half},
                                             {"f4", 4, read_npy_value<float>},
                                             {"f8", 8, read_npy_value<double>}}};

std::string npy_code_of(ValueType::Scalar scalar) {
  std::string code;
  with_scalar_type(scalar, [&](auto zero) {
    using Number = decltype(zero);
    code = fmt::format("{}{}", std::is_floating_point_v<Number> ? 'f' : (std::is_signed_v<Number> ? 'i' : 'u'),
                       sizeof(Number));
  });
  return code;
}

// The rest of the header, from the value of `key` on. Python allows either kind of quotes.
std::string_view npy_entry(std::string_view header, std::string_view key) {
  const std::size_t at = std::min(header.find(fmt::format("'{}'", key)), header.find(fmt::format("\"{}\"", key)));
  const std::string_view rest = at != std::string_view::npos ? trim(header.substr(at + key.size() + 2)) : "";
  if (!rest.starts_with(':')) throw InputError(fmt::format("its header is damaged: it has no '{}'", key));
  return trim(rest.substr(1));
}

void read_npy_descr(std::string_view entry, NpyArray& array) {
  if (entry.starts_with('[')) throw InputError("it holds records with named parts; save one part, as a plain array");
  entry.remove_prefix(std::min<std::size_t>(1, entry.size()));
  const std::string_view descr = entry.substr(0, entry.find_first_of("'\""));
  if (descr.starts_with('<')) array.order = std::endian::little;
  if (descr.starts_with('>')) array.order = std::endian::big;
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto type = std::ranges::find_if(npy_types, [&](auto t) { return t.code == code; });
  if (type == npy_types.end()) {
    throw InputError(fmt::format(
        "its dtype is '{}', and only booleans, integers and floats of up to 64 bits are read; convert it with astype",
        excerpt(descr)));
  }
  array.type = *type;
}

std::vector<std::size_t> read_npy_shape(std::string_view entry) {
  constexpr std::size_t most_axes = 64;  // NumPy's own limit.
  constexpr const char* damaged = "its header is damaged: the shape is not a tuple of counts";
  if (!entry.starts_with('(')) throw InputError(damaged);
  std::vector<std::size_t> shape;
  for (entry = trim(entry.substr(1)); !entry.starts_with(')');) {
    const auto [end, error] = std::from_chars(entry.data(), entry.data() + entry.size(), shape.emplace_back());
    if (error != std::errc() || shape.size() > most_axes) throw InputError(damaged);
    entry.remove_prefix(static_cast<std::size_t>(end - entry.data()));
    entry = trim(entry.substr(entry.starts_with('L') ? 1 : 0));  // Python 2 marks its long integers.
    if (!entry.starts_with(',') && !entry.starts_with(')')) throw InputError(damaged);
    if (entry.starts_with(',')) entry = trim(entry.substr(1));
  }
  return shape;
}

NpyArray read_npy_array(std::string_view bytes) {
  constexpr const char* truncated = "it ends inside its header, so it is truncated";
  constexpr std::size_t length_at = npy_magic.size() + 2;
  if (bytes.size() < length_at + sizeof(std::uint32_t)) throw InputError(truncated);
  const int version = static_cast<unsigned char>(bytes[npy_magic.size()]);
  if (version < 1 || version > 3) {
    throw InputError(fmt::format("it is a .npy file of version {}, and only 1 to 3 are read", version));
  }
  const std::size_t length = version == 1 ? read_number<std::uint16_t>(&bytes[length_at], std::endian::little)
                                          : read_number<std::uint32_t>(&bytes[length_at], std::endian::little);
  bytes.remove_prefix(length_at + (version == 1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t)));
  if (length > bytes.size()) throw InputError(truncated);

  const std::string_view header = bytes.substr(0, length);
  NpyArray array{.data = bytes.substr(length)};
  read_npy_descr(npy_entry(header, "descr"), array);
  const std::string_view fortran = npy_entry(header, "fortran_order");
  array.fortran_order = fortran.starts_with("True");
  if (!array.fortran_order && !fortran.starts_with("False")) {
    throw InputError("its header is damaged: fortran_order is neither True nor False");
  }
  array.shape = read_npy_shape(npy_entry(header, "shape"));
  return array;
}

FieldSize size_from_npy_shape(const std::vector<std::size_t>& shape, ValueType type) {
  const bool lists_components =
      !shape.empty() && shape.back() == type.components && (type.components > 1 || shape.size() == 4);
  const std::size_t axes = shape.size() - (lists_components ? 1 : 0);
  if ((axes != 2 && axes != 3) || (type.components > 1 && !lists_components)) {
    throw InputError(fmt::format("its shape is ({0}), and a field of {1} needs (y, x{2}) or (z, y, x{2})",
                                 fmt::join(shape, ", "), type.name(),
                                 type.components > 1 ? fmt::format(", {}", type.components) : ""));
  }
  return {shape[axes - 1], shape[axes - 2], axes == 3 ? std::optional(shape[0]) : std::nullopt};
}

// A fraction in a field of integers is refused, since any rounding would be a guess.
template <typename Number, typename Value>
bool holds_npy_value(Value value) {
  using Limits = std::numeric_limits<Number>;
  if constexpr (std::is_integral_v<Value> && std::is_integral_v<Number>) {
    return std::in_range<Number>(value);
  } else if constexpr (std::is_integral_v<Value>) {
    return true;
  } else if constexpr (std::is_integral_v<Number>) {
    // A double cannot hold the largest 64-bit integer, but it can hold the one after.
    return value >= static_cast<double>(Limits::lowest()) && value < std::ldexp(1.0, Limits::digits) &&
           value == std::trunc(value);
  } else {
    return std::abs(value) <= static_cast<double>(Limits::max()) || !std::isfinite(value);
  }
}

template <typename Number>
Number npy_value_as(const NpyValue& value) {
  return std::visit([](auto held) { return static_cast<Number>(held); }, value);
}

template <typename Number>
void convert_npy_values(const NpyArray& array, FieldData& field) {
  const std::size_t width = field.size.x;
  const std::size_t height = field.size.y;
  const std::size_t depth = field.size.z.value_or(1);
  const std::size_t components = field.type.components;
  const std::size_t stride = cell_bytes(field.type);
  for (std::size_t cell = 0; cell < width * height * depth; ++cell) {
    for (std::size_t component = 0; component < components; ++component) {
      std::size_t index = cell * components + component;
      if (array.fortran_order) {
        index = ((component * width + cell % width) * height + cell / width % height) * depth + cell / (width * height);
      }
      const NpyValue value = array.type.read(&array.data[index * array.type.bytes], array.order);
      if (!std::visit([](auto held) { return holds_npy_value<Number>(held); }, value)) {
        throw InputError(fmt::format("the cell at x = {}, y = {}{} is {}, which a field of {} cannot hold",
                                     cell % width, cell / width % height,
                                     field.size.z ? fmt::format(", z = {}", cell / (width * height)) : "",
                                     npy_value_as<double>(value), field.type.name()));
      }
      const auto number = npy_value_as<Number>(value);
      std::memcpy(&field.bytes[cell * stride + component * sizeof(Number)], &number, sizeof(Number));
    }
  }
}

}  // namespace

bool looks_like_npy(std::string_view bytes) {
  return bytes.starts_with(npy_magic);
}

FieldData parse_npy(std::string_view bytes, ValueType type) {
  const NpyArray array = read_npy_array(bytes);
  FieldData field{.size = size_from_npy_shape(array.shape, type), .type = type};
  check_field_size(field.size);
  if (const std::size_t needed = field.size.cells() * type.components * array.type.bytes; needed != array.data.size()) {
    throw InputError(fmt::format(
        "its shape needs {} bytes of values, but it has {}, so {}", with_commas(needed), with_commas(array.data.size()),
        array.data.size() < needed ? "it is truncated" : "it is damaged or holds several arrays"));
  }
  if (array.type.code == npy_code_of(type.scalar) && array.order == std::endian::native && !array.fortran_order &&
      type.components != 3) {
    field.bytes = array.data;
    return field;
  }
  field.bytes.resize(field.size.cells() * cell_bytes(type));
  with_scalar_type(type.scalar, [&](auto zero) { convert_npy_values<decltype(zero)>(array, field); });
  return field;
}

void write_npy(std::ostream& out, const FieldData& field) {
  std::vector<std::size_t> shape{field.size.y, field.size.x};
  if (field.size.z) shape.insert(shape.begin(), *field.size.z);
  if (field.type.components > 1) shape.push_back(field.type.components);
  std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   std::endian::native == std::endian::little ? '<' : '>',
                                   npy_code_of(field.type.scalar), fmt::join(shape, ", "));
  constexpr std::size_t alignment = 64;  // Of the values, as the format asks.
  constexpr std::size_t before_header = npy_magic.size() + 4;
  header.append(alignment - 1 - (before_header + header.size()) % alignment, ' ').append("\n");
  out << npy_magic << '\1' << '\0' << static_cast<char>(header.size() % 256) << static_cast<char>(header.size() / 256)
      << header;
  if (field.type.components != 3) {
    out << field.bytes;
    return;
  }
  const std::size_t stride = cell_bytes(field.type);
  for (std::size_t at = 0; at < field.bytes.size(); at += stride) {
    out << std::string_view(field.bytes).substr(at, stride / 4 * 3);
  }
}

}  // namespace substep::sim
