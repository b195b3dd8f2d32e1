// The staggered grid, and its tiles.
//
// A cell owns the faces on its three low sides, and each face holds the velocity across it. The grid's arrays are
// dense, with x running fastest, but a step visits only the active tiles: cubes of cells that have particles nearby.
// The arrays hold zeros in every other tile, so nothing depends on where the liquid has been.
//
// A work-group works on one tile at a time.

#define TILE 8
#define TILE_CELLS (TILE * TILE * TILE)

// The list `tiles` starts with two counts, and then has each active tile's place.
#define LISTED_TILES 0
#define PRESENT_PARTICLES 1
#define FIRST_ENTRY 2

// `size` is the grid's, in cells. Its w is where the level starts in the arrays that hold every multigrid level.
#define GRID_ARGUMENTS int4 size, Liquid liquid, global const uint *restrict tiles

#define FOR_EACH_ENTRY(entry) \
  for (uint entry = get_group_id(0); entry < tiles[LISTED_TILES]; entry += get_num_groups(0))
#define FOR_EACH_AXIS(axis) _Pragma("unroll") for (int axis = 0; axis < 3; ++axis)
#define FOR_EACH_SIDE(side) _Pragma("unroll") for (int side = 0; side < 6; ++side)

INLINE int3 step_along(int axis) {
  return (int3)(axis == 0, axis == 1, axis == 2);
}

// Even sides are low, and odd sides are high.
INLINE int3 step_across(int side) {
  return (side & 1 ? 1 : -1) * step_along(side / 2);
}

#define ALONG(vector, axis) ((axis) == 0 ? (vector).x : (axis) == 1 ? (vector).y : (vector).z)

INLINE int index_of(int4 size, int3 cell) {
  return cell.x + size.x * (cell.y + size.y * cell.z);
}

INLINE int3 place_in(int3 sides, int index) {
  return (int3)(index % sides.x, index / sides.x % sides.y, index / (sides.x * sides.y));
}

INLINE bool within(int4 size, int3 cell) {
  return (uint)cell.x < (uint)size.x && (uint)cell.y < (uint)size.y && (uint)cell.z < (uint)size.z;
}

INLINE int3 place_in_tile(uint index) {
  return (int3)(index % TILE, index / TILE % TILE, index / (TILE * TILE));
}

INLINE int3 tiles_across(int4 size) {
  return (size.xyz + TILE - 1) / TILE;
}

INLINE int tile_holding(int4 size, int3 cell) {
  return (cell.x >> 3) + (size.x >> 3) * ((cell.y >> 3) + (size.y >> 3) * (cell.z >> 3));
}

INLINE uint pack_tile(int3 tile) {
  return tile.x | tile.y << 10 | tile.z << 20;
}

// The lowest cell of a listed tile.
INLINE int3 corner_of(global const uint* tiles, uint entry) {
  const uint packed = tiles[FIRST_ENTRY + entry];
  return TILE * (int3)(packed & 1023, packed >> 10 & 1023, packed >> 20);
}

INLINE bool in_tank(const Liquid* liquid, int3 cell) {
  const int3 last = convert_int3(liquid->cells.xyz);
  return cell.x >= 1 && cell.y >= 1 && cell.z >= 1 && cell.x <= last.x && cell.y <= last.y && cell.z <= last.z;
}

// Whether a cell's low face has the tank on both of its sides.
INLINE bool inner_face(const Liquid* liquid, int3 cell, int axis) {
  return in_tank(liquid, cell) && ALONG(cell, axis) > 1;
}

// In cells from the padding's corner. Whatever the point, even one that is not a number, the result is in the tank.
INLINE real3 grid_point(const Liquid* liquid, real3 point) {
  return fmin(fmax((point - liquid->low.xyz) * liquid->per_cell.xyz, (real3)(1)), liquid->cells.xyz + 0.999f);
}

INLINE real3 centre_of(const Liquid* liquid, int3 cell) {
  return liquid->low.xyz + (convert_real3(cell) + 0.5f) * liquid->cell.xyz;
}

INLINE real3 face_centre(const Liquid* liquid, int3 cell, int axis) {
  return centre_of(liquid, cell) - 0.5f * convert_real3(step_along(axis)) * liquid->cell.xyz;
}

// A particle's place among the eight nearest samples of one quantity.
typedef struct {
  int3 lowest;
  real3 share;  // Of the way from the lowest to the highest.
} Samples;

#define CELL_CENTRES 3

// `kind` is an axis, for the faces across it, or CELL_CENTRES. In the last half cell before a wall, the nearest samples
// count alone. That is the same as mirroring the liquid in the wall, which lets it slip.
INLINE Samples samples_around(const Liquid* liquid, real3 point, int kind) {
  const real3 centred = fmin(fmax(point, (real3)(1.5f)), liquid->cells.xyz + 0.499f) - 0.5f;
  const real3 shifted =
      (real3)(kind == 0 ? point.x : centred.x, kind == 1 ? point.y : centred.y, kind == 2 ? point.z : centred.z);
  const real3 lowest = floor(shifted);
  const Samples samples = {convert_int3(lowest), shifted - lowest};
  return samples;
}
