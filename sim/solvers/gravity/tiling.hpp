#pragma once

#include <substep/device.hpp>

#include <cstdint>

namespace substep::sim {

/// How the N x N pairs are cut into tiles: a block of targets against a chunk of sources.
///
/// Tiles are numbered block first. Chunk c adds its sums into lane c % lanes, and the integrator adds the lanes up in
/// order. No launch holds more than lanes x blocks tiles, so none has two tiles for one place, and every sum is made in
/// the same order however the tiles fall into launches. The shape follows from N and the device, and nothing else.
///
/// In a mutual tiling, a block's chunks count from its own start, and go only half of the way round the bodies. Those
/// of the blocks in between also add the reactions on their sources, into a further lane for each distance ahead. Of
/// two blocks that are opposite, the first works out their pairs, and puts the reactions into the second's own lanes.
struct Tiling {
  static constexpr std::uint32_t unroll = 8;  ///< Chunks are multiples of it.

  bool vectorised = false;  ///< The CPU kernel.
  std::uint32_t group = 1;
  std::uint32_t block = 1;
  std::uint32_t blocks = 1;
  std::uint32_t sources = 1;  ///< N, padded to a multiple of `unroll`.
  std::uint32_t chunk = 1;
  std::uint32_t chunks = 1;
  std::uint32_t lanes = 1;
  std::uint32_t reaction_lanes = 0;
  std::uint32_t tiles_per_wave = 1;

  [[nodiscard]] bool mutual() const { return reaction_lanes > 0; }
  [[nodiscard]] std::uint32_t all_lanes() const { return lanes + reaction_lanes; }
  [[nodiscard]] std::uint64_t tiles() const { return std::uint64_t{blocks} * chunks; }
  [[nodiscard]] std::uint32_t padded_count() const { return blocks * block; }
  [[nodiscard]] std::uint64_t tiles_per_launch() const;
};

/// Mutual where there are enough bodies to fill the device, and room for the lanes.
[[nodiscard]] Tiling choose_tiling(std::uint32_t count, const DeviceInfo& device, std::size_t real_bytes);

}  // namespace substep::sim
