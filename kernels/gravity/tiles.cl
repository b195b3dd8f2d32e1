// How all-pairs work is cut up. sim/solvers/gravity/tiling.hpp explains the scheme.

typedef struct {
  uint first_target;  // Of a block of BLOCK bodies.
  uint first_source;
  uint end_source;
  size_t lane;  // Where this tile's lane starts among the partial sums.
  bool opens_lane;
} Tile;

// The kernels take these two structs as vectors. As structs, they make a step of 16,384 bodies 4.5% slower on an H100.
INLINE TileLayout layout_from(uint4 words) {
  const TileLayout layout = {words.x, words.y, words.z, words.w};
  return layout;
}

INLINE TileIndex index_from(uint2 words) {
  const TileIndex index = {words.x, words.y};
  return index;
}

// The tile of this work-group, in a launch that begins with the tile `first`.
INLINE Tile find_tile(TileIndex first, TileLayout layout) {
  const uint block = first.block + (uint)get_group_id(0);
  const uint chunk = first.chunk + block / layout.blocks;
  const Tile tile = {(block % layout.blocks) * BLOCK, chunk * layout.chunk_length,
                     min((chunk + 1) * layout.chunk_length, layout.sources),
                     (size_t)(chunk % layout.lanes) * layout.blocks * BLOCK, chunk < layout.lanes};
  return tile;
}

INLINE void add_to_lane(global real4* partial, Tile tile, uint body, real4 sum) {
  global real4* slot = partial + tile.lane + body;
  *slot = tile.opens_lane ? sum : *slot + sum;
}
