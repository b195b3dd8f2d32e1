// How all-pairs work is cut up. sim/gravity/tiling.hpp explains the scheme.

typedef struct {
  uint first_target;  // Of a block of BLOCK bodies.
  uint first_source;
  uint end_source;
  size_t lane;  // Where this tile's lane starts among the partial sums.
  bool opens_lane;
} Tile;

// `shape` is the count of blocks, the chunk length, the count of lanes, and the count of sources.
INLINE Tile find_tile(uint2 first, uint4 shape) {
  const uint block = first.x + (uint)get_group_id(0);
  const uint chunk = first.y + block / shape.x;
  const Tile tile = {(block % shape.x) * BLOCK, chunk * shape.y, min((chunk + 1) * shape.y, shape.w),
                     (size_t)(chunk % shape.z) * shape.x * BLOCK, chunk < shape.z};
  return tile;
}

INLINE void add_to_lane(global real4* partial, Tile tile, uint body, real4 sum) {
  global real4* slot = partial + tile.lane + body;
  *slot = tile.opens_lane ? sum : *slot + sum;
}
