#include "solvers/gravity/tiling.hpp"

#include "core/arithmetic.hpp"
#include "core/kernel_device.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>

namespace substep::sim {
namespace {

constexpr std::uint64_t most_lane_bytes = 256U << 20U;  // Enough for a million bodies to fill the largest GPU.
constexpr std::uint32_t longest_chunk = 2048;           // Keeps a wave to a fraction of a millisecond.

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

std::uint32_t room_for_lanes(const Tiling& tiling, const DeviceInfo& device, std::size_t real_bytes) {
  const std::uint64_t room = std::min({most_lane_bytes, device.memory_bytes / 16, device.max_buffer_bytes});
  return static_cast<std::uint32_t>(room / (std::uint64_t{tiling.padded_count()} * 4 * real_bytes));
}

Tiling one_way_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  Tiling tiling;
  tiling.vectorised = device.kind == DeviceKind::cpu;
  if (tiling.vectorised) {
    tiling.block = count >= 1024 ? 128 : 16;
  } else {
    tiling.group = group_up_to(128, device);
    tiling.block = 4 * tiling.group;
  }
  tiling.tiles_per_wave = 2 * device.compute_units;
  tiling.blocks = divide_up(count, tiling.block);
  tiling.sources = divide_up(count, Tiling::unroll) * Tiling::unroll;
  tiling.chunk = tiling.vectorised ? longest_chunk : choose_chunk(tiling, device.compute_units);
  tiling.chunks = divide_up(tiling.sources, tiling.chunk);

  tiling.lanes = std::clamp(room_for_lanes(tiling, device, real_bytes), 1U, tiling.chunks);
  if (tiling.vectorised) tiling.lanes = std::min(tiling.lanes, 8U);
  return tiling;
}

std::optional<Tiling> mutual_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  // The thresholds on this are where each shape overtook the one before on an H200.
  const std::uint32_t bodies_per_unit = count / device.compute_units;
  if (device.kind == DeviceKind::cpu || bodies_per_unit < 48) return std::nullopt;

  // More targets per work-item save reads, as long as there are enough to keep the device busy.
  const bool wide = bodies_per_unit >= 400 && real_bytes == sizeof(float);
  const std::uint32_t bodies = wide ? 8 : 4;
  Tiling tiling;
  tiling.group = group_up_to(wide ? 256 : bodies_per_unit >= 96 ? 128 : 64, device);
  tiling.block = tiling.group * bodies;
  tiling.blocks = divide_up(count, tiling.block);
  tiling.sources = tiling.padded_count();
  tiling.tiles_per_wave = (wide ? 2 : 4) * device.compute_units;

  // Short tiles are dealt out evenly and fill a frame closely, so they are as short as the kernel and the lanes allow.
  const std::uint32_t room = room_for_lanes(tiling, device, real_bytes);
  const std::uint32_t rounds = tiling.blocks / 2 + 1;
  const std::uint32_t parts = std::min(bodies / 2, std::bit_floor(std::max(room / 2, 2U) - 1));
  tiling.chunk = tiling.block / parts;
  tiling.chunks = rounds * parts;
  const std::uint32_t held = std::min(room / (parts + 1), rounds);
  if (tiling.blocks < 3 || held < 2 || tiling.chunk % Tiling::unroll != 0) return std::nullopt;
  tiling.lanes = held * parts;
  tiling.reaction_lanes = std::min(held, (tiling.blocks - 1) / 2);
  return tiling;
}

}  // namespace

std::uint64_t Tiling::tiles_per_launch() const {
  // Two tiles with one place for their reactions can be almost a chunk nearer than two with one for their sums.
  const std::uint64_t most = std::uint64_t{lanes - (mutual() && lanes < chunks ? 1 : 0)} * blocks;
  return lanes == chunks || most < tiles_per_wave ? most : most / tiles_per_wave * tiles_per_wave;
}

Tiling choose_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  const std::optional<Tiling> mutual = mutual_tiling(count, device, real_bytes);
  return mutual ? *mutual : one_way_tiling(count, device, real_bytes);
}

}  // namespace substep::sim
