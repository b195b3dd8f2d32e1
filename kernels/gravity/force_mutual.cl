// All-pairs forces, with each pair worked out once for both of its bodies: 17 instructions in place of 26, or 15 where
// the masses are even. sim/solvers/gravity/tiling.hpp says which tiles do it, and where the reactions go.

// Whether the tile's targets all have one mass, and so do its sources.
INLINE bool has_even_masses(global const real4* bodies, Tile tile, local uint* uneven) {
  bool even = true;
  for (uint b = get_local_id(0); b < BLOCK; b += GROUP)
    even &= bodies[tile.first_target + b].w == bodies[tile.first_target].w;
  for (uint j = tile.first_source + get_local_id(0); j < tile.end_source; j += GROUP)
    even &= bodies[j].w == bodies[tile.first_source].w;
#if GROUP > 1
  if (get_local_id(0) == 0) *uneven = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!even) *uneven = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  even = *uneven == 0;
#endif
  return even;
}

INLINE void sum_mutual_tile(global const real4* bodies, global real4* partial, TileLayout layout, TileIndex first,
                            real softening2, local real4* staged, local real4* reactions, local uint* uneven,
                            bool softened, bool measuring) {
  Tile tile = find_tile(first, layout);
  // A block's own tiles are the shortest, so they come last.
  tile.first_source = (tile.first_source + BLOCK) % ((layout.blocks / 2 + 1) * BLOCK);
  const uint ahead = tile.first_source / BLOCK;
  tile.first_source = (tile.first_source + tile.first_target) % layout.sources;
  tile.end_source = tile.first_source + layout.chunk_length;
  const bool opposite = 2 * ahead == layout.blocks;
  if (ahead == 0) {
    sum_tile(bodies, partial, tile, softening2, staged, softened, measuring);
  } else if (opposite && tile.first_source < tile.first_target) {
    // The block opposite works these pairs out, and puts its reactions on one chunk of this block into this lane.
    const uint chunk = tile.first_source % BLOCK;
    for (uint body = get_local_id(0); tile.opens_lane && body < BLOCK; body += GROUP) {
      if (body - chunk >= layout.chunk_length) partial[tile.lane + tile.first_target + body] = 0;
    }
  } else {
    const uint reaction_lanes = min((layout.blocks - 1) / 2, layout.lanes / (BLOCK / layout.chunk_length));
    const Tile back = {0, 0, 0,
                       opposite ? tile.lane : (size_t)(layout.lanes + (ahead - 1) % reaction_lanes) * layout.sources,
                       opposite ? tile.opens_lane : ahead <= reaction_lanes};
    if (softened && has_even_masses(bodies, tile, uneven)) {
      sum_both_ways(bodies, partial, tile, back, softening2, staged, reactions, softened, measuring, false);
    } else {
      sum_both_ways(bodies, partial, tile, back, softening2, staged, reactions, softened, measuring, true);
    }
  }
}

#define FORCE_KERNEL(name, softened, measuring)                                                                      \
  kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(global const real4* restrict bodies,           \
                                                                      global real4* restrict partial, uint4 layout,  \
                                                                      real softening2, uint2 first) {                \
    local real4 staged[MUTUAL_STAGE];                                                                                \
    local real4 reactions[MUTUAL_STAGE];                                                                             \
    local uint uneven;                                                                                               \
    sum_mutual_tile(bodies, partial, layout_from(layout), index_from(first), softening2, staged, reactions, &uneven, \
                    softened, measuring);                                                                            \
  }

FORCE_KERNELS
