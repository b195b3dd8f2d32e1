// Lengths here are in spacings from the lowest sample, until the distances are stored.

#include "scene/distance_field.hpp"

#include "core/arithmetic.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

namespace substep::sim {
namespace {

constexpr double most_samples = 1U << 21U;
// With no thickness to go by, a simple mesh gets fewer, so that it is ready sooner.
constexpr double fewest_samples = 1U << 18U;
constexpr double samples_per_triangle = 1024.0;
// So that the fields of a scene's meshes can be stacked in one 3D texture, whose sides may be as short as 2,048.
constexpr double most_along_an_axis = 320.0;
// Interpolation rounds off the crease along a sheet by up to half of a cube's diagonal, which this makes up for.
constexpr double crease_allowance = 0.9;
// In half thicknesses. Water feels a wall from 2.6 particle spacings away, which is 3.5 of these.
constexpr double border_share = 2.5;
// Longer triangles are split, so that the box around each holds few samples that are far from it.
constexpr float longest_piece = 6.0F;
// No two neighbouring samples that are farther than this from the mesh can lie on opposite sides of it.
constexpr float near_surface = 1.0F;
constexpr float far_away = 1e6F;
constexpr int near_surface_layers = 3;
// In half thicknesses. Even at a cube's corner, a thick part is deep within this of every point of its surface.
constexpr double depth_search = 1.25;

std::size_t sample_index(glm::ivec3 counts, glm::ivec3 place) {
  const int index = place.x + counts.x * (place.y + counts.y * place.z);
  return static_cast<std::size_t>(index);
}

using Triangle = std::array<glm::vec3, 3>;

float length2(glm::vec3 vector) {
  return glm::dot(vector, vector);
}

glm::vec3 nearest_on_edge(glm::vec3 from, glm::vec3 to, glm::vec3 point) {
  const glm::vec3 edge = to - from;
  return from + edge * std::clamp(glm::dot(point - from, edge) / (length2(edge) + 1e-30F), 0.0F, 1.0F);
}

glm::vec3 nearest_on_triangle(const Triangle& triangle, glm::vec3 normal, glm::vec3 point) {
  glm::vec3 nearest = point - normal * glm::dot(point - triangle[0], normal);
  float least = HUGE_VALF;
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const glm::vec3 from = triangle.at(edge);
    const glm::vec3 to = triangle.at((edge + 1) % 3);
    if (glm::dot(glm::cross(to - from, point - from), normal) > 0.0F) continue;
    const glm::vec3 candidate = nearest_on_edge(from, to, point);
    if (length2(candidate - point) >= least) continue;
    least = length2(candidate - point);
    nearest = candidate;
  }
  return nearest;
}

/// The lattice while a field is made.
class SampleLattice {
 public:
  explicit SampleLattice(glm::ivec3 counts)
      : counts_(counts),
        strides_{1, sample_index(counts, {0, 1, 0}), sample_index(counts, {0, 0, 1})},
        nearest_(strides_[2] * static_cast<std::size_t>(counts.z), glm::vec3(far_away)),
        crossed_(nearest_.size()),
        inside_(nearest_.size()) {}

  void add(const Triangle& whole) {
    for (pieces_.assign(1, whole); !pieces_.empty();) {
      Triangle piece = pieces_.back();
      pieces_.pop_back();
      const auto edge = [&](std::size_t from) { return length2(piece.at(from) - piece.at((from + 1) % 3)); };
      while (edge(0) < std::max(edge(1), edge(2))) std::rotate(piece.begin(), piece.begin() + 1, piece.end());
      if (edge(0) <= longest_piece * longest_piece) {
        add_piece(piece);
        continue;
      }
      const glm::vec3 middle = (piece[0] + piece[1]) / 2.0F;
      pieces_.push_back({piece[0], middle, piece[2]});
      pieces_.push_back({middle, piece[1], piece[2]});
    }
  }

  /// Each sample takes its neighbour's nearest point if that is nearer than its own, along each axis both ways.
  void spread_nearest() {
    for (int axis = 0; axis < 3; ++axis) {
      for (const bool backwards : {false, true}) {
        for_each_sample(backwards, [&](glm::ivec3 place, std::size_t at) {
          if (place[axis] == (backwards ? counts_[axis] - 1 : 0)) return;
          const glm::vec3 other = nearest_[backwards ? at + stride(axis) : at - stride(axis)];
          offer(at, place, other);
        });
      }
    }
  }

  /// Finds the samples that cannot be reached from a corner, and forgets any surface that lies among them, as where two
  /// closed parts overlap.
  void find_inside() {
    inside_.assign(nearest_.size(), true);
    flood_outside();
    for_each_sample(false, [&](glm::ivec3 place, std::size_t at) {
      const auto buried = [&](int axis) { return inside_[at - stride(axis)] && inside_[at + stride(axis)]; };
      const bool at_edge = glm::any(glm::equal(place, glm::ivec3(0))) || glm::any(glm::equal(place, counts_ - 1));
      if (!at_edge && inside_[at] && buried(0) && buried(1) && buried(2)) nearest_[at] = glm::vec3(far_away);
    });
  }

  [[nodiscard]] std::vector<float> signed_distances() const {
    std::vector<float> distances(nearest_.size());
    for_each_sample(false, [&](glm::ivec3 place, std::size_t at) {
      distances[at] = (inside_[at] ? -1.0F : 1.0F) * glm::distance(nearest_[at], glm::vec3(place));
    });
    return distances;
  }

  /// For each sample, how deep the solid gets within `reach` of its nearest point. It is 0 for a sheet.
  [[nodiscard]] std::vector<float> depths_nearby(std::vector<float> lowest, int reach) const {
    std::vector<float> other(lowest.size());
    for (int pass = 0; pass < 3 * reach; ++pass) {
      const int axis = pass % 3;
      for_each_sample(false, [&](glm::ivec3 place, std::size_t at) {
        other[at] = std::min({lowest[at], lowest[place[axis] > 0 ? at - stride(axis) : at],
                              lowest[place[axis] + 1 < counts_[axis] ? at + stride(axis) : at]});
      });
      lowest.swap(other);
    }
    for (std::size_t at = 0; at < other.size(); ++at) {
      other[at] = std::max(-lowest[index_of(glm::ivec3(nearest_[at] + 0.5F))], 0.0F);
    }
    return other;
  }

 private:
  [[nodiscard]] std::size_t stride(int axis) const { return strides_.at(static_cast<std::size_t>(axis)); }
  [[nodiscard]] std::size_t index_of(glm::ivec3 place) const { return sample_index(counts_, place); }

  template <typename Visit>
  static void for_each_place(glm::ivec3 low, glm::ivec3 high, Visit visit) {
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) visit(glm::ivec3(x, y, z));
      }
    }
  }

  template <typename Visit>
  void for_each_sample(bool backwards, Visit visit) const {
    for_each_place({}, counts_ - 1, [&](glm::ivec3 forwards) {
      const glm::ivec3 place = backwards ? counts_ - 1 - forwards : forwards;
      visit(place, index_of(place));
    });
  }

  void offer(std::size_t at, glm::vec3 place, glm::vec3 point) {
    if (length2(point - place) < length2(nearest_[at] - place)) nearest_[at] = point;
  }

  void add_piece(const Triangle& piece) {
    const glm::ivec3 low(glm::min(piece[0], glm::min(piece[1], piece[2])));
    const glm::ivec3 high(glm::max(piece[0], glm::max(piece[1], piece[2])) + 1.0F);
    const glm::vec3 across = glm::cross(piece[1] - piece[0], piece[2] - piece[0]);
    const glm::vec3 normal = length2(across) > 1e-20F ? glm::normalize(across) : glm::vec3();
    for_each_place(low, high, [&](glm::ivec3 place) {
      const glm::vec3 point(place);
      const float height = glm::dot(point - piece[0], normal);
      const std::size_t at = index_of(place);
      if (height * height < length2(nearest_[at] - point)) offer(at, point, nearest_on_triangle(piece, normal, point));
      for (int axis = 0; axis < 3; ++axis) {
        // The slack lets no edge of the lattice slip between two triangles, or through the surface at one of its ends.
        constexpr float slack = 1e-3F;
        glm::vec3 crossing = point;
        crossing[axis] -= height / normal[axis];
        if (!(std::abs(crossing[axis] - point[axis] - 0.5F) < 0.5F + slack)) continue;
        if (length2(nearest_on_triangle(piece, normal, crossing) - crossing) > slack * slack) continue;
        crossed_[at] |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(axis));
      }
    });
  }

  // The flood first keeps clear of the surface, and so out of cracks. It then takes a few more steps, up to the
  // surface.
  void flood_outside() {
    std::vector<glm::ivec3> front{{0, 0, 0}};
    std::vector<glm::ivec3> shore;
    inside_[0] = false;
    const auto advance = [&] {
      for (const glm::ivec3 place : std::exchange(front, {})) {
        for (int side = 0; side < 6; ++side) {
          glm::ivec3 next = place;
          next[side / 2] += side % 2 == 0 ? -1 : 1;
          if (next[side / 2] < 0 || next[side / 2] >= counts_[side / 2]) continue;
          const std::size_t at = index_of(next);
          const unsigned crossings = crossed_[index_of(glm::min(place, next))];
          if (!inside_[at] || (crossings >> static_cast<unsigned>(side / 2) & 1U) != 0) continue;
          inside_[at] = false;
          (length2(nearest_[at] - glm::vec3(next)) > near_surface * near_surface ? front : shore).push_back(next);
        }
      }
    };
    while (!front.empty()) advance();
    for (int layer = 0; layer < near_surface_layers; ++layer) {
      front = std::exchange(shore, {});
      advance();
    }
  }

  glm::ivec3 counts_;
  std::array<std::size_t, 3> strides_;
  std::vector<glm::vec3> nearest_;     ///< Point of the mesh.
  std::vector<std::uint8_t> crossed_;  ///< A bit for each axis along which the way to the next sample crosses the mesh.
  std::vector<bool> inside_;
  std::vector<Triangle> pieces_;
};

double half_thickness_for(const FieldShape& shape, double spacing) {
  return std::max(shape.half_thickness, shape.half_thickness / 2.0 + crease_allowance * spacing);
}

glm::dvec3 counts_for(const FieldShape& shape, double spacing) {
  return glm::ceil((shape.sides + 2.0 * border_share * half_thickness_for(shape, spacing)) / spacing) + 3.0;
}

double spacing_for(const FieldShape& shape, std::size_t triangles) {
  const double wanted = std::clamp(samples_per_triangle * static_cast<double>(triangles), fewest_samples, most_samples);
  const double allowed = shape.half_thickness > 0.0 ? most_samples : wanted;
  double spacing = std::max(shape.half_thickness / 2.0, largest_of(shape.sides) / most_along_an_axis);
  while (product_of(counts_for(shape, spacing)) > allowed) spacing *= 1.02;
  return spacing;
}

}  // namespace

DistanceField::DistanceField(std::span<const glm::vec3> corners, const Box& bounds, const FieldShape& shape)
    : spacing_(spacing_for(shape, corners.size() / 3)), counts_(counts_for(shape, spacing_)) {
  const glm::dvec3 scale = shape.sides / glm::max(bounds.size(), 1e-300) / spacing_;
  const auto placed = [&](glm::dvec3 corner) {
    const glm::dvec3 from_middle = corner - (bounds.low + bounds.high) / 2.0;
    return glm::vec3(from_middle * glm::min(scale, 1e300) + reach() / spacing_);
  };
  SampleLattice lattice(counts_);
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    lattice.add({placed(corners[first]), placed(corners[first + 1]), placed(corners[first + 2])});
  }
  if (!shape.hollow) lattice.find_inside();
  lattice.spread_nearest();
  lattice.spread_nearest();
  samples_ = lattice.signed_distances();
  if (std::ranges::min(samples_) < -near_surface) {
    enclosed_volume_ =
        static_cast<double>(std::ranges::count_if(samples_, [](float d) { return d < 0.0F; })) * std::pow(spacing_, 3);
  }

  // Each part is thickened by what it lacks, so a thick one keeps its size.
  const double half_thickness = half_thickness_for(shape, spacing_) / spacing_;
  const std::vector<float> depths =
      lattice.depths_nearby(samples_, static_cast<int>(std::ceil(depth_search * half_thickness)));
  for (std::size_t at = 0; at < samples_.size(); ++at) {
    const double lacking = std::max(half_thickness - static_cast<double>(depths[at]), 0.0);
    samples_[at] = static_cast<float>((static_cast<double>(samples_[at]) - lacking) * spacing_);
  }
}

double DistanceField::distance_at(glm::dvec3 point) const {
  const glm::dvec3 inside = glm::clamp(point, -reach(), reach());
  const glm::dvec3 place = (inside + reach()) / spacing_;
  const glm::ivec3 lowest = glm::min(glm::ivec3(place), counts_ - 2);
  const glm::dvec3 share = place - glm::dvec3(lowest);
  double distance = 0.0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 up(corner % 2, corner / 2 % 2, corner / 4);
    const glm::ivec3 at = lowest + up;
    distance += product_of(glm::mix(1.0 - share, share, glm::dvec3(up))) *
                static_cast<double>(samples_[sample_index(counts_, at)]);
  }
  return inside == point ? distance : std::hypot(distance, glm::distance(inside, point));
}

}  // namespace substep::sim
