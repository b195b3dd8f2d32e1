#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

struct PlyType {
  std::size_t bytes = 0;
  double (*read)(const char* at, std::endian order) = nullptr;
  /// Null unless the type has integers that a double cannot hold.
  std::string (*spell)(const char* at, std::endian order) = nullptr;
};

struct PlyProperty {
  std::string name;  ///< As the file spells it, or for a list in lower case.
  PlyType type;
  std::optional<PlyType> length;  ///< For a list, the type of the count before its items.
};

struct PlyElement {
  std::string name;
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::optional<std::endian> order;  ///< Empty for ASCII.
  std::vector<PlyElement> elements;
  std::string_view body;  ///< The rest of the file.
};

/// Throws InputError with `origin` and the line.
[[nodiscard]] PlyHeader parse_ply_header(std::string_view bytes, const std::string& origin);

}  // namespace substep::sim
