#include "gravity/tiling.hpp"

#include "solver/workbench.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace substep::sim {
namespace {

constexpr std::uint64_t most_lane_bytes = 256U << 20U;
constexpr std::uint32_t longest_chunk = 2048;  // Keeps a wave to a fraction of a millisecond.

// A step lasts as long as the busiest compute unit's tiles, so the best chunk deals them out evenly. Each tile also has
// a fixed cost, worth about 24 sources, and less than a wave takes as long as a whole one.
std::uint32_t choose_chunk(const Tiling& tiling, std::uint32_t compute_units) {
  std::uint32_t best = longest_chunk;
  std::uint64_t least_cost = std::numeric_limits<std::uint64_t>::max();
  for (std::uint32_t chunk = longest_chunk; chunk >= 4 * Tiling::unroll; chunk -= Tiling::unroll) {
    const std::uint64_t tiles = std::uint64_t{tiling.blocks} * divide_up(tiling.sources, chunk);
    const auto rounds = divide_up<std::uint64_t>(std::max<std::uint64_t>(tiles, tiling.tiles_per_wave), compute_units);
    if (const std::uint64_t cost = rounds * (chunk + 24); cost < least_cost) {
      least_cost = cost;
      best = chunk;
    }
  }
  return best;
}

}  // namespace

std::uint64_t Tiling::tiles_per_launch() const {
  const std::uint64_t most = std::uint64_t{lanes} * blocks;
  return lanes == chunks || most < tiles_per_wave ? most : most / tiles_per_wave * tiles_per_wave;
}

Tiling choose_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  Tiling tiling;
  tiling.vectorised = device.kind == DeviceKind::cpu;
  if (tiling.vectorised) {
    tiling.block = count >= 1024 ? 128 : 16;
    tiling.tiles_per_wave = 2 * device.compute_units;
  } else {
    // More targets per work-item save reads, as long as there are enough to keep the device busy.
    const bool plenty = count / device.compute_units >= 96;
    const std::uint32_t bodies = plenty && real_bytes == sizeof(float) ? 8 : 4;
    tiling.group =
        static_cast<std::uint32_t>(std::bit_floor(std::min<std::size_t>(device.max_group_size, plenty ? 256 : 128)));
    tiling.block = tiling.group * bodies;
    tiling.tiles_per_wave = (plenty ? 1 : 2) * device.compute_units;
  }
  tiling.blocks = divide_up(count, tiling.block);
  tiling.sources = divide_up(count, Tiling::unroll) * Tiling::unroll;
  tiling.chunk = tiling.vectorised ? longest_chunk : choose_chunk(tiling, device.compute_units);
  tiling.chunks = divide_up(tiling.sources, tiling.chunk);

  const std::uint64_t lane_bytes = std::uint64_t{tiling.padded_count()} * 4 * real_bytes;
  const std::uint64_t room = std::min({most_lane_bytes, device.memory_bytes / 16, device.max_buffer_bytes});
  tiling.lanes = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(room / lane_bytes, 1, tiling.chunks));
  if (tiling.vectorised) tiling.lanes = std::min(tiling.lanes, 8U);
  return tiling;
}

}  // namespace substep::sim
