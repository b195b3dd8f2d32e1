#pragma once

#include <bit>
#include <cstdint>

namespace substep {

/// Commands of one name and one class of size, which spans a factor of two, are taken to cost the same.
enum class SizeClass : std::uint8_t {};

/// A command has work-items or bytes, and the other is 0.
[[nodiscard]] constexpr SizeClass size_class_of(std::uint64_t items, std::uint64_t bytes) {
  return static_cast<SizeClass>(std::bit_width(items | bytes));
}

}  // namespace substep
