// From particles to the grid, by the affine particle-in-cell method (APIC) of Jiang et al. (2015).
//
// The sums are of whole numbers, so they come out the same in any order. A tile's sums gather in local memory, with a
// border of one cell, and only then go to the grid: about 2 global atomics for each particle in place of 56.

// The planes of `sums`: each axis's weight and momentum, and then the cells' weight.
#define WEIGHT_PLANE(axis) (2 * (axis))
#define MOMENTUM_PLANE(axis) (2 * (axis) + 1)
#define FULLNESS_PLANE 6

// A whole particle's weight, and a speed of one cell a step. Their product leaves 11 bits for a cell's worth of
// particles times their speed.
#define WEIGHT_UNIT 4096
#define SPEED_UNIT 256

#define BORDERED (TILE + 2)
#define BORDERED_CELLS (BORDERED * BORDERED * BORDERED)

INLINE int bordered_index(int3 cell_in_tile) {
  return cell_in_tile.x + 1 + BORDERED * (cell_in_tile.y + 1 + BORDERED * (cell_in_tile.z + 1));
}

INLINE void add_locally(local int* sum, int value) {
#if GROUP > 1
  atomic_add(sum, value);
#else
  *sum += value;
#endif
}

// `slope` is the change of `value` across a cell along each axis. For CELL_CENTRES only the weight is added.
INLINE void spread(local int* tile_sums, Samples samples, int3 corner, int kind, real value, real3 slope) {
  local int* lowest = tile_sums + WEIGHT_PLANE(kind) * BORDERED_CELLS + bordered_index(samples.lowest - corner);
  const real at_lowest = value - dot(slope, samples.share);
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int3 up = (int3)(k & 1, k >> 1 & 1, k >> 2);
    const real share = (up.x ? samples.share.x : 1 - samples.share.x) * (up.y ? samples.share.y : 1 - samples.share.y) *
                       (up.z ? samples.share.z : 1 - samples.share.z);
    // The momentum uses the rounded weight, so that their ratio is right however small they are. No face that a
    // particle will read is left with none.
    const real weight = fmax(rint(WEIGHT_UNIT * share), (real)(kind != CELL_CENTRES));
    local int* sum = lowest + up.x + BORDERED * (up.y + BORDERED * up.z);
    add_locally(sum, (int)weight);
    if (kind == CELL_CENTRES) continue;
    const real here = at_lowest + (up.x ? slope.x : 0) + (up.y ? slope.y : 0) + (up.z ? slope.z : 0);
    add_locally(sum + BORDERED_CELLS, convert_int_sat(rint(weight * here)));
  }
}

// It also finishes the sort: each particle's position, foam and id go to its new place, from where they come back to
// the state. `part` is the first and the end of this launch's parts of the list, and how many parts there are.
kernel void spread_particles(GRID_ARGUMENTS, uint4 part, global const uint* restrict starts,
                             global const uint* restrict tile_starts, global const uint* restrict members,
                             global const real4* restrict position, global const real4* restrict velocity,
                             global const real* restrict affine, global const uint* restrict id,
                             global real4* restrict sorted, global uint* restrict sorted_id, global int* sums) {
  local int tile_sums[SUM_PLANES * BORDERED_CELLS];
  const real per_speed = SPEED_UNIT * liquid.dt * liquid.per_cell.w;
  const uint end = (ulong)tiles[LISTED_TILES] * part.y / part.z;
  for (uint entry = (ulong)tiles[LISTED_TILES] * part.x / part.z + get_group_id(0); entry < end;
       entry += get_num_groups(0)) {
    const int3 corner = corner_of(tiles, entry);
    const int tile = tile_holding(size, corner);
    const int held = starts[tile * TILE_PLACES + TILE_CELLS];
    if (held == 0) continue;
    FOR_EACH_ITEM(k, SUM_PLANES * BORDERED_CELLS) tile_sums[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    global const uint* own_members = members + tile_starts[tile];
    FOR_EACH_ITEM(k, held) {
      const uint i = own_members[k];
      const real3 x = position[i].xyz;
      const real4 v = velocity[i];
      const real3 point = grid_point(&liquid, x);
      FOR_EACH_AXIS(axis) {
        spread(tile_sums, samples_around(&liquid, point, axis), corner, axis, per_speed * ALONG(v, axis),
               per_speed * vload3(3 * (size_t)i + axis, affine));
      }
      spread(tile_sums, samples_around(&liquid, point, CELL_CENTRES), corner, CELL_CENTRES, 0, (real3)(0));

      const uint key = sort_key(size, convert_int3(point));
      uint place = tile_starts[tile] + starts[key];
      for (uint other = starts[key]; other < starts[key + 1]; ++other) place += own_members[other] < i;
      sorted[place] = (real4)(x, v.w);
      sorted_id[place] = id[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_ITEM(k, BORDERED_CELLS) {
      const int at = index_of(size, corner - 1 + place_in((int3)(BORDERED), k));
#pragma unroll
      for (int plane = 0; plane < SUM_PLANES; ++plane) {
        const int sum = tile_sums[plane * BORDERED_CELLS + k];
        if (sum != 0) atomic_add(sums + plane * size.x * size.y * size.z + at, sum);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

INLINE int sum_at(global const int* sums, int4 size, int plane, int at) {
  return sums[plane * size.x * size.y * size.z + at];
}

// The particles' volume around a cell, over the cell's own.
INLINE real fullness_at(global const int* sums, int4 size, const Liquid* liquid, int at) {
  return sum_at(sums, size, FULLNESS_PLANE, at) * (liquid->mass / (WEIGHT_UNIT * liquid->cell_mass));
}
