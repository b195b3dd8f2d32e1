#include "solvers/gravity/tiling.hpp"

#include "core/arithmetic.hpp"
#include "core/kernel_device.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace substep::sim {
namespace {

constexpr std::uint64_t most_lane_bytes = 256U << 20U;  // Enough for a million bodies to fill the largest GPU.
constexpr std::uint32_t longest_chunk = 2048;           // Keeps a wave to a fraction of a millisecond.
constexpr std::uint32_t most_cpu_lanes = 8;             // Enough for its few cores, and quick to add up.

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
  tiling.tiles_per_wave = 2 * multiprocessors(device);
  tiling.blocks = divide_up(count, tiling.block);
  tiling.sources = divide_up(count, Tiling::unroll) * Tiling::unroll;
  tiling.chunk = tiling.vectorised ? longest_chunk : choose_chunk(tiling, multiprocessors(device));
  tiling.chunks = divide_up(tiling.sources, tiling.chunk);

  tiling.lanes = std::clamp(room_for_lanes(tiling, device, real_bytes), 1U, tiling.chunks);
  if (tiling.vectorised) tiling.lanes = std::min(tiling.lanes, most_cpu_lanes);
  return tiling;
}

// Gives a mutual tiling its chunks and lanes. Each block is cut into `parts` chunks.
std::optional<Tiling> with_lanes(Tiling tiling, std::uint32_t parts, std::uint32_t room) {
  const std::uint32_t rounds = tiling.blocks / 2 + 1;
  tiling.sources = tiling.padded_count();
  tiling.chunk = tiling.block / parts;
  tiling.chunks = rounds * parts;
  const std::uint32_t held = std::min(room / (parts + 1), rounds);
  if (tiling.blocks < 3 || held < 2 || tiling.chunk % Tiling::unroll != 0) return std::nullopt;
  tiling.lanes = held * parts;
  tiling.reaction_lanes = std::min(held, (tiling.blocks - 1) / 2);
  return tiling;
}

std::optional<Tiling> mutual_cpu_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  // A block's sources and reactions stay in the first cache. Its own pairs are worked out twice, so blocks must be
  // many.
  Tiling tiling{.vectorised = true, .block = count >= 8192 ? 512U : 256U, .tiles_per_wave = 2 * device.compute_units};
  tiling.blocks = divide_up(count, tiling.block);
  if (count < 2048) return std::nullopt;
  return with_lanes(tiling, 1, std::min(room_for_lanes(tiling, device, real_bytes), 2 * most_cpu_lanes));
}

std::optional<Tiling> mutual_gpu_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  // Larger blocks save reads, and make fewer work-items. So a shape needs a step to fill the device `least_fills`
  // times.
  struct Shape {
    std::uint32_t group;
    std::uint32_t targets_each;
    double least_fills;
  };
  for (const Shape& shape : {Shape{128, 8, 2.5}, Shape{128, 4, 2.5}, Shape{64, 4, 0.3}}) {
    if (shape.targets_each * real_bytes > 8 * sizeof(float)) continue;  // They would not stay in registers.
    Tiling tiling;
    tiling.group = group_up_to(shape.group, device);
    tiling.block = tiling.group * shape.targets_each;
    tiling.blocks = divide_up(count, tiling.block);
    tiling.tiles_per_wave = 4 * multiprocessors(device);

    // Short tiles are dealt out evenly and fill a frame closely, but each part of a block has lanes to be added up.
    const std::uint32_t room = room_for_lanes(tiling, device, real_bytes);
    const std::optional<Tiling> laned = with_lanes(tiling, room >= 6 ? 2 : 1, room);
    const double items = laned ? static_cast<double>(laned->blocks) * laned->chunks * laned->group : 0.0;
    if (items >= shape.least_fills * static_cast<double>(items_at_once(device))) return laned;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t Tiling::tiles_per_launch() const {
  // Two tiles with one place for their reactions can be almost a chunk nearer than two with one for their sums.
  const std::uint64_t most = std::uint64_t{lanes - (mutual() && lanes < chunks ? 1 : 0)} * blocks;
  return lanes == chunks || most < tiles_per_wave ? most : most / tiles_per_wave * tiles_per_wave;
}

Tiling choose_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes) {
  const std::optional<Tiling> mutual = device.kind == DeviceKind::cpu ? mutual_cpu_tiling(count, device, real_bytes)
                                                                      : mutual_gpu_tiling(count, device, real_bytes);
  return mutual ? *mutual : one_way_tiling(count, device, real_bytes);
}

}  // namespace substep::sim
