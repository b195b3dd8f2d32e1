#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace substep {

/// The number stored at `at`, which need not be aligned.
template <typename Number>
[[nodiscard]] Number read_number(const char* at, std::endian order) {
  std::array<char, sizeof(Number)> raw{};
  std::memcpy(raw.data(), at, raw.size());
  if (order != std::endian::native) std::reverse(raw.begin(), raw.end());
  return std::bit_cast<Number>(raw);
}

template <typename Range>
[[nodiscard]] std::string_view bytes_of(const Range& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// XXH3. To cover several pieces, pass each one's result on as the next one's `seed`.
[[nodiscard]] std::uint64_t checksum(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace substep
