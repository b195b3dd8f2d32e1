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

// The file that follows defines FORCE_KERNEL(name, softened, measuring), and then uses this. Measuring adds the
// potential, and leaves every bit of the force as it was.
#define FORCE_KERNELS                       \
  FORCE_KERNEL(force_bare, false, false)    \
  FORCE_KERNEL(force_softened, true, false) \
  FORCE_KERNEL(measure_bare, false, true)   \
  FORCE_KERNEL(measure_softened, true, true)
