#pragma once

// Particle files, written without the product's help.

#include "core/particles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace substep::test {

using Values = std::array<double, 7>;

inline std::vector<Values> rows_of(const sim::Particles& particles) {
  std::vector<Values> rows;
  for (const sim::Particle& p : particles) {
    rows.push_back({p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y, p.velocity.z, p.mass});
  }
  return rows;
}

template <typename Number>
std::string stored(double value, std::endian order = std::endian::little) {
  auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(static_cast<Number>(value));
  if (order != std::endian::native) std::reverse(raw.begin(), raw.end());
  return {raw.begin(), raw.end()};
}

/// One gas, one dark and one star particle: number n has the values 10n + 1, 10n + 2...
inline std::string tipsy_bytes(std::endian order, bool padded) {
  std::string bytes = stored<double>(0.5, order);
  for (const int word : {3, 3, 1, 1, 1}) bytes += stored<std::int32_t>(word, order);
  bytes.append(padded ? 4 : 0, '\0');
  int first = 1;
  for (const int floats : {12, 9, 11}) {
    for (int index = 0; index < floats; ++index) bytes += stored<float>(first + index, order);
    first += 10;
  }
  return bytes;
}

/// A face before two vertices, which have a list among their properties: (1, 2, 3) and (4, 5, 6).
template <typename Number>
std::string ply_bytes(const std::string& type, std::endian order) {
  std::string bytes = order == std::endian::big ? "ply\nformat binary_big" : "ply\nformat binary_little";
  bytes += "_endian 1.0\ncomment any text\nelement face 1\nproperty list uchar int vertex_indices\nelement vertex 2\n";
  bytes += "property " + type + " z\nproperty list ushort double extra\nproperty " + type + " x\nproperty " + type;
  bytes += " y\nend_header\n" + stored<std::uint8_t>(2) + stored<int>(0, order) + stored<int>(1, order);
  for (const int x : {1, 4}) {
    bytes += stored<Number>(x + 2, order) + stored<std::uint16_t>(1, order) + stored<double>(9.0, order);
    bytes += stored<Number>(x, order) + stored<Number>(x + 1, order);
  }
  return bytes;
}

inline const std::string ascii_ply =
    "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n1 2 3\n4 5 6\n2 0 1\n";

}  // namespace substep::test
