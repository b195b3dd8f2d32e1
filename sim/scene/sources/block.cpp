// A lattice that fills a block from the bottom up, around any obstacles.

#include "base/text.hpp"
#include "scene/box_settings.hpp"
#include "scene/common_settings.hpp"
#include "scene/obstacle.hpp"
#include "scene/sources/random.hpp"
#include "scene/sources/source.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

// In spacings, from end to end. It is enough to topple a column of grains, and too little to make two overlap.
constexpr double loose_jitter = 0.035;

enum class Lattice { fitted, loose };

struct BlockSettings : Settings {
  Lattice lattice =
      choice<Lattice>({.key = "block.lattice",
                       .help = "Fitted to the block's sides, for water; or cubic and a little uneven, for grains",
                       .effect = Effect::restart,
                       .words = {"fitted", "loose"}});
  std::optional<double> spacing =
      number_or_auto({.key = "block.spacing",
                      .help = "Between particles, which then sets an automatic count; auto follows the count",
                      .unit = "length",
                      .effect = Effect::restart,
                      .min = 1e-9,
                      .max = 1e9});
  BoxSettings block = group<BoxSettings>(BoxDeclaration{
      .name = "block", .what = "the block", .effect = Effect::restart, .value = {{0, 0, 0}, {0.5, 1, 0.5}}});
};

// Particles that the block cannot hold are stacked above it: up to the top of the tank, or else twice its height more.
double ceiling_over(const Box& block, const Parameters& parameters) {
  const std::optional<BoxSettings> tank = solver_box(parameters);
  return tank ? tank->high.z : block.high.z + 2.0 * block.size().z;
}

class BlockFiller {
 public:
  explicit BlockFiller(const Scene& scene) : BlockFiller(scene.parameters.as<BlockSettings>(), scene) {}

  /// About how many lie within the block at this spacing.
  [[nodiscard]] double capacity(double spacing) const {
    constexpr int samples = 32;
    int clear = 0;
    for (int index = 0; index < samples * samples * samples; ++index) {
      const glm::ivec3 cell(index % samples, index / samples % samples, index / samples / samples);
      clear += is_clear(block_.low + block_.size() * (glm::dvec3(cell) + 0.5) / double{samples}, spacing) ? 1 : 0;
    }
    if (clear == 0) throw InputError("the block has no room between its obstacles; move block.low and block.high");
    const glm::dvec3 places = loose_ ? glm::floor(block_.size() / spacing + 1e-6) : block_.size() / spacing;
    return places.x * places.y * places.z * clear / std::pow(samples, 3);
  }

  [[nodiscard]] double spacing_for(std::size_t count) const {
    if (given_spacing_) return *given_spacing_;
    const auto wanted = static_cast<double>(count);
    const double shortest = std::min({block_.size().x, block_.size().y, block_.size().z});
    double spacing = std::min(std::cbrt(block_.volume() / wanted), shortest);
    for (double held = 0.0; (held = capacity(spacing)) < 0.9999 * wanted;) {
      spacing *= std::clamp(std::cbrt(held / wanted), 0.9, loose_ ? 0.998 : 1.0);
    }
    return spacing;
  }

  [[nodiscard]] Particles fill(std::size_t count, Random random) const {
    const double spacing = spacing_for(count);
    const glm::dvec3 wanted = block_.size() / spacing;
    const glm::dvec3 places = glm::max(loose_ ? glm::floor(wanted + 1e-6) : glm::round(wanted), 1.0);
    glm::dvec3 pitch = loose_ ? glm::dvec3(spacing) : block_.size() / places;
    pitch.z = std::pow(spacing, 3) / (pitch.x * pitch.y);
    const glm::dvec3 corner = block_.low + (block_.size() - places * pitch) * glm::dvec3(0.5, 0.5, 0.0);

    Particles particles;
    particles.reserve(count);
    for (glm::dvec3 place(0.5); particles.size() < count;) {
      const glm::dvec3 point = corner + place * pitch;
      if (point.z > ceiling_ - 0.25 * spacing) {
        throw InputError(fmt::format(
            "only {} of {} particles fit under the top of the tank; lower the count, block.spacing or block.high.z",
            with_commas(particles.size()), with_commas(count)));
      }
      if (is_clear(point, spacing)) {
        const glm::dvec3 nudge = glm::dvec3{random.uniform(), random.uniform(), random.uniform()} - 0.5;
        const double band = 0.5 + 0.5 * std::sin(14.0 * (point.z - block_.low.z) / block_.size().z);
        particles.push_back({.position = point + (loose_ ? loose_jitter * spacing : 0.0) * nudge,
                             .mass = std::pow(spacing, 3),
                             .look = snapshot::Look(snapshot::Population::star, band)});
      }
      if (++place.x > places.x) place = {0.5, place.y + 1.0, place.z};
      if (place.y > places.y) place = {0.5, 0.5, place.z + 1.0};
    }
    return particles;
  }

 private:
  BlockFiller(const BlockSettings& settings, const Scene& scene)
      : block_(settings.block.checked()),
        obstacles_(obstacles_of(scene)),
        ceiling_(ceiling_over(block_, scene.parameters)),
        given_spacing_(settings.spacing),
        loose_(settings.lattice == Lattice::loose) {}

  // A grain must be wholly outside an obstacle. Water may be nearer, or it would start with a gap to fall into.
  [[nodiscard]] bool is_clear(glm::dvec3 point, double spacing) const {
    const double margin = (loose_ ? 0.52 : 0.3) * spacing;
    return std::all_of(obstacles_.begin(), obstacles_.end(),
                       [&](const Obstacle& o) { return o.clear_of(point, margin); });
  }

  Box block_;
  std::vector<Obstacle> obstacles_;
  double ceiling_;
  std::optional<double> given_spacing_;
  bool loose_;
};

std::optional<std::size_t> block_count(const Scene& scene) {
  const std::optional<double> spacing = scene.parameters.as<BlockSettings>().spacing;
  if (!spacing) return std::nullopt;
  return static_cast<std::size_t>(std::clamp(std::round(BlockFiller(scene).capacity(*spacing)), 1.0, 1e18));
}

}  // namespace

SourceKind block_source() {
  return {.name = "block",
          .parameters = parameters_of<BlockSettings>(),
          .make =
              [](std::size_t count, const Scene& scene) {
                return BlockFiller(scene).fill(count, Random(scene.parameters.as<RunSettings>().seed));
              },
          .own_count = block_count,
          .masses_are_volumes = true};
}

}  // namespace substep::sim
