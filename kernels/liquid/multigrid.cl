// The preconditioner: one multigrid V-cycle, with one red-black Gauss-Seidel sweep on the way down and one on the way
// up.
//
// A cell's stencil is its coupling to the three cells below it, and 1 over its diagonal, which is 0 unless it is wet.
// Its leak is the part of the diagonal that couples it to the air. A coarse cell is eight fine ones taken together,
// with half of their summed couplings, so cut cells and the surface need no code of their own here.
//
// Red cells are those whose coordinates have an even sum. The sweep down starts from zero, which leaves a red cell's
// value as its residual over its diagonal, and a black cell with no residual. So nothing is stored between the two
// sweeps, and each is one launch.

typedef struct {
  int4 size;
  global const real4* stencils;
  global const real2* residuals;
} Level;

INLINE Level level_of(int4 size, global const real4* stencils, global const real2* residuals) {
  const Level level = {size, stencils + size.w, residuals + size.w};
  return level;
}

INLINE bool is_black(int3 cell) {
  return (cell.x + cell.y + cell.z) & 1;
}

// The `k`th red or black cell of a block with an even side, which starts at an even place.
INLINE int3 coloured_cell(int3 sides, int k, bool black) {
  int3 cell = place_in((int3)(sides.x / 2, sides.yz), k);
  cell.x = 2 * cell.x + ((cell.y + cell.z + black) & 1);
  return cell;
}

INLINE real coupling(real4 own, real4 other, int side) {
  return side & 1 ? ALONG(other, side / 2) : ALONG(own, side / 2);
}

// `correction` is the coarser level's result, of the size `coarse`, or null on the way down.
INLINE real2 relax_black(Level level, int3 cell, int4 coarse, global const real2* correction) {
  if (!within(level.size, cell)) return 0;
  const int at = index_of(level.size, cell);
  const real4 own = level.stencils[at];
  if (own.w == 0) return 0;
  real2 sum = level.residuals[at];
  FOR_EACH_SIDE(side) {
    const int there = at + index_of(level.size, step_across(side));
    const real4 other = level.stencils[there];
    real2 red = level.residuals[there] * other.w;
    if (correction) red += correction[coarse.w + index_of(coarse, (cell + step_across(side)) >> 1)];
    sum += coupling(own, other, side) * red;
  }
  return sum * own.w;
}

// What a red cell's neighbours add to its residual. `black` points at its own place in an array of the size `layout`.
// With no coupling, the place may be past the end of a row, where a red cell is being written.
#define SUM_BLACK(sum, level, at, black, layout)                                      \
  FOR_EACH_SIDE(side) {                                                               \
    const real4 other = level.stencils[at + index_of(level.size, step_across(side))]; \
    const real weight = coupling(level.stencils[at], other, side);                    \
    if (weight != 0) sum += weight * (black)[index_of(layout, step_across(side))];    \
  }

// The red cells of coarse cell `parent`, for k from 0 to 3.
INLINE int3 red_child(int3 parent, int k) {
  return 2 * parent + (int3)((k ^ k >> 1) & 1, k & 1, k >> 1);
}

// The finest level visits the active tiles, and the others, which are small, have no list.
INLINE uint tile_count(int4 size, global const uint* tiles) {
  const int3 across = tiles_across(size);
  return tiles ? tiles[LISTED_TILES] : across.x * across.y * across.z;
}

INLINE int3 tile_corner(int4 size, global const uint* tiles, uint entry) {
  return tiles ? corner_of(tiles, entry) : TILE * place_in(tiles_across(size), entry);
}

// Fills in a tile's black cells and those that touch its faces.
INLINE void relax_tile(Level level, int3 corner, int4 coarse, global const real2* correction, local real2* black) {
  FOR_EACH_ITEM(k, BORDERED_CELLS / 2) {
    const int3 cell = coloured_cell((int3)(BORDERED), k, false) - 1;
    const int outside = ((uint)cell.x >= TILE) + ((uint)cell.y >= TILE) + ((uint)cell.z >= TILE);
    if (outside < 2) black[bordered_index(cell)] = relax_black(level, corner + cell, coarse, correction);
  }
}

kernel void sweep_down(int4 size, int4 coarse, global const uint* restrict tiles, global const real4* restrict stencils,
                       global const real2* restrict residuals, global real2* restrict coarse_residuals) {
  local real2 black[BORDERED_CELLS];
  const Level level = level_of(size, stencils, residuals);
  for (uint entry = get_group_id(0); entry < tile_count(size, tiles); entry += get_num_groups(0)) {
    const int3 corner = tile_corner(size, tiles, entry);
    relax_tile(level, corner, coarse, 0, black);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ITEM(k, TILE_CELLS / 8) {
      const int3 parent = place_in((int3)(TILE / 2), k);
      real2 sum = 0;
#pragma unroll
      for (int child = 0; child < 4; ++child) {
        const int3 cell = red_child(parent, child);
        const int at = index_of(size, corner + cell);
        if (!within(size, corner + cell) || level.stencils[at].w == 0) continue;
        SUM_BLACK(sum, level, at, black + bordered_index(cell), (int4)(BORDERED))
      }
      if (within(coarse, corner / 2 + parent)) coarse_residuals[coarse.w + index_of(coarse, corner / 2 + parent)] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// `parts`, unless it is null, gets the dot product of the result with the residual.
kernel void sweep_up(int4 size, int4 coarse, global const uint* restrict tiles, global const real4* restrict stencils,
                     global const real2* restrict residuals, global const real2* restrict correction,
                     global real2* restrict results, global real2* restrict parts) {
  local real2 black[BORDERED_CELLS];
  local real2 room[GROUP + 16];
  const Level level = level_of(size, stencils, residuals);
  real2 product = 0;
  for (uint entry = get_group_id(0); entry < tile_count(size, tiles); entry += get_num_groups(0)) {
    const int3 corner = tile_corner(size, tiles, entry);
    relax_tile(level, corner, coarse, correction, black);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = place_in_tile(k);
      const int at = index_of(size, corner + cell);
      if (!within(size, corner + cell) || level.stencils[at].w == 0) continue;
      real2 result = level.residuals[at];
      if (is_black(cell)) {
        result = black[bordered_index(cell)];
      } else {
        SUM_BLACK(result, level, at, black + bordered_index(cell), (int4)(BORDERED))
        result *= level.stencils[at].w;
      }
      results[size.w + at] = result;
      product += result * level.residuals[at];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (parts) store_part(product, parts, room);
}

#define FOR_EACH_CELL_OF(size, k) for (int k = get_local_id(0); k < size.x * size.y * size.z; k += get_local_size(0))
#define FOR_EACH_PAIR_OF(size, k) \
  for (int k = get_local_id(0); k < (size.x + 1) / 2 * size.y * size.z; k += get_local_size(0))

INLINE void relax_level(Level level, int4 coarse, global const real2* correction, global real2* results) {
  FOR_EACH_PAIR_OF(level.size, k) {
    const int3 cell = coloured_cell((int3)(level.size.x + 1, level.size.yz), k, true);
    if (!within(level.size, cell)) continue;
    results[level.size.w + index_of(level.size, cell)] = relax_black(level, cell, coarse, correction);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// One work-group takes the levels from `first` on down and up again, since each has less work than a launch costs.
kernel void sweep_small_levels(global const int4* restrict sizes, uint first, uint last,
                               global const real4* restrict stencils, global real2* residuals, global real2* results) {
  for (uint index = first; index < last; ++index) {
    const Level level = level_of(sizes[index], stencils, residuals);
    const int4 coarse = sizes[index + 1];
    relax_level(level, coarse, 0, results);
    FOR_EACH_CELL_OF(coarse, k) {
      real2 sum = 0;
#pragma unroll
      for (int child = 0; child < 4; ++child) {
        const int3 cell = red_child(place_in(coarse.xyz, k), child);
        const int at = index_of(level.size, cell);
        if (!within(level.size, cell) || level.stencils[at].w == 0) continue;
        SUM_BLACK(sum, level, at, results + level.size.w + at, level.size)
      }
      residuals[coarse.w + k] = sum;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  for (uint index = last; index >= first; --index) {
    const Level level = level_of(sizes[index], stencils, residuals);
    relax_level(level, sizes[min(index + 1, last)], index < last ? results : 0, results);
    FOR_EACH_PAIR_OF(level.size, k) {
      const int3 cell = coloured_cell((int3)(level.size.x + 1, level.size.yz), k, false);
      const int at = index_of(level.size, cell);
      if (!within(level.size, cell) || level.stencils[at].w == 0) continue;
      real2 sum = level.residuals[at];
      SUM_BLACK(sum, level, at, results + level.size.w + at, level.size)
      results[level.size.w + at] = sum * level.stencils[at].w;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// The sweeps write only wet cells, so the others get their zeros here.
INLINE void coarsen_cell(int4 size, int4 coarse, int k, global real4* stencils, global real* leaks,
                         global real2* residuals, global real2* results) {
  real below[3] = {0, 0, 0};
  real above = 0;
  real leak = 0;
#pragma unroll
  for (int child = 0; child < 8; ++child) {
    const int3 up = (int3)(child & 1, child >> 1 & 1, child >> 2);
    const int3 cell = 2 * place_in(coarse.xyz, k) + up;
    const int at = size.w + index_of(size, cell);
    if (!within(size, cell) || stencils[at].w == 0) continue;
    leak += leaks[at] / 2;
    FOR_EACH_AXIS(axis) {
      if (ALONG(up, axis)) {
        above += ALONG(stencils[at + index_of(size, step_along(axis))], axis) / 2;
      } else {
        below[axis] += ALONG(stencils[at], axis) / 2;
      }
    }
  }
  const real diagonal = below[0] + below[1] + below[2] + above + leak;
  stencils[coarse.w + k] = (real4)(below[0], below[1], below[2], diagonal > 0 ? 1 / diagonal : 0);
  leaks[coarse.w + k] = leak;
  residuals[coarse.w + k] = results[coarse.w + k] = 0;
}

kernel void coarsen(int4 size, int4 coarse, global real4* stencils, global real* leaks, global real2* residuals,
                    global real2* results) {
  const int k = get_global_id(0);
  if (k < coarse.x * coarse.y * coarse.z) coarsen_cell(size, coarse, k, stencils, leaks, residuals, results);
}

kernel void coarsen_small_levels(global const int4* sizes, uint first, uint last, global real4* stencils,
                                 global real* leaks, global real2* residuals, global real2* results) {
  for (uint index = first; index < last; ++index) {
    const int4 coarse = sizes[index + 1];
    FOR_EACH_CELL_OF(coarse, k) coarsen_cell(sizes[index], coarse, k, stencils, leaks, residuals, results);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
