#pragma once

// Small meshes, and the bytes of files that hold them.

#include "base/bytes.hpp"

#include <fmt/format.h>
#include <glm/vec3.hpp>

#include <vector>

namespace substep::test {

/// Three for each triangle.
using Corners = std::vector<glm::vec3>;

/// Every other triangle is wound the other way. Without its lid, it is a cup with no thickness.
inline Corners box_corners(glm::vec3 low, glm::vec3 high, bool lid = true) {
  Corners corners;
  for (int side = 0; side < (lid ? 6 : 5); ++side) {
    const int axis = side / 2;
    for (const int corner : {0, 1, 3, 0, 2, 3}) {
      glm::vec3& point = corners.emplace_back(side % 2 == 0 ? low : high);
      point[(axis + 1) % 3] = (corner % 2 == 0 ? low : high)[(axis + 1) % 3];
      point[(axis + 2) % 3] = (corner / 2 == 0 ? low : high)[(axis + 2) % 3];
    }
  }
  return corners;
}

inline std::string obj_of(const Corners& corners) {
  std::string text = "mtllib absent.mtl\no part\n";
  for (const glm::vec3 corner : corners) text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
  for (std::size_t first = 1; first < corners.size(); first += 3)
    text += fmt::format("f {} {} {}\n", first, first + 1, first + 2);
  return text;
}

inline std::string ascii_stl_of(const Corners& corners) {
  std::string text = "solid part\n";
  for (std::size_t index = 0; index < corners.size(); ++index) {
    text +=
        fmt::format("{}vertex {} {} {}\n{}", index % 3 == 0 ? "facet normal 0 0 0\nouter loop\n" : "", corners[index].x,
                    corners[index].y, corners[index].z, index % 3 == 2 ? "endloop\nendfacet\n" : "");
  }
  return text + "endsolid part\n";
}

/// Its header starts as a text file's does, as SolidWorks writes it.
inline std::string binary_stl_of(const Corners& corners) {
  std::string bytes = fmt::format("{:80}", "solid part");
  bytes += bytes_of(std::array{static_cast<std::uint32_t>(corners.size() / 3)});
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    bytes += bytes_of(std::array{glm::vec3(), corners[first], corners[first + 1], corners[first + 2]});
    bytes += std::string(2, '\0');
  }
  return bytes;
}

inline std::string ply_of(const Corners& corners, bool binary) {
  std::string bytes = fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\nelement face {}\n"
      "property list uchar int vertex_indices\nend_header\n",
      binary ? "binary_little_endian" : "ascii", corners.size(), corners.size() / 3);
  for (const glm::vec3 corner : corners) {
    bytes +=
        binary ? std::string(bytes_of(std::array{corner})) : fmt::format("{} {} {}\n", corner.x, corner.y, corner.z);
  }
  for (int first = 0; first < std::ssize(corners); first += 3) {
    bytes += binary ? "\3" + std::string(bytes_of(std::array{first, first + 1, first + 2}))
                    : fmt::format("3 {} {} {}\n", first, first + 1, first + 2);
  }
  return bytes;
}

}  // namespace substep::test
