// Sorts the particles by tile and then by cell, and finds the active tiles.

// `counts` and `starts` have a place for each cell of a tile, and one more for the tile's end.
#define TILE_PLACES (TILE_CELLS + 1)
// A cell holds about 8. Beyond this the fixed-point sums could overflow.
#define MOST_IN_A_CELL 512
#define ABSENT 0xFFFFFFFFu

// A tile's word in `states`. With zero, which follows the loading of a state, it may hold anything.
#define TILE_WANTED 1
#define TILE_ACTIVE 2
#define TILE_CLEAN 3

INLINE uint sort_key(int4 size, int3 cell) {
  return tile_holding(size, cell) * TILE_PLACES + (cell.x & 7) + TILE * ((cell.y & 7) + TILE * (cell.z & 7));
}

// `bins` gets each particle's key, and its arrival in that cell.
kernel void count_particles(uint2 range, int4 size, Liquid liquid, global const real4* restrict position,
                            global const uint* restrict id, global uint* counts, global uint2* restrict bins,
                            global uint* states, global uint* faults) {
  TAKE_ITEM(i, range);
  const real4 particle = position[i];
  if (particle.w == 0) {
    bins[i] = (uint2)(ABSENT, 0);
    return;
  }
  if (!all(isfinite(particle))) raise_fault(faults, FAULT_NOT_FINITE, id[i]);
  const int3 cell = convert_int3(grid_point(&liquid, particle.xyz));
  const uint key = sort_key(size, cell);
  const uint arrival = atomic_inc(counts + key);
  bins[i] = (uint2)(key, arrival);
  if (arrival >= MOST_IN_A_CELL) raise_fault(faults, FAULT_CROWDED, id[i]);
  if (arrival > 0) return;

  // A particle can wet the cells beside its own, and those need their own neighbours. The 0 is a vector, since
  // Oclgrind's max() reads past the end of a whole number that is not.
  const int3 low = max(cell - 2, (int3)(0)) >> 3;
  const int3 high = min(cell + 2, size.xyz - 1) >> 3;
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) states[tile_holding(size, TILE * (int3)(x, y, z))] = TILE_WANTED;
    }
  }
}

// A work-group for every tile. It readies an active one for the step, and leaves zeros in one that no longer is.
kernel void prepare_tiles(int4 size, Liquid liquid, BODY_ARGUMENTS, uint body_count, ulong free_bodies,
                          global uint* states, global uint* counts, global uint* starts, global int* sums,
                          global real4* closed, global uchar4* owners, global ulong* nearby, global real4* faces,
                          global real4* stencils, global real* leaks, global real* pressure, global real2* potential) {
  local uint room[GROUP + 1];
  local uint found[2];
  const int tile = get_group_id(0);
  const int3 corner = TILE * place_in(tiles_across(size), tile);
  const int cells = size.x * size.y * size.z;
  const uint state = states[tile];
  if (state == TILE_CLEAN && free_bodies == 0) return;

  FOR_EACH_ITEM(word, 2) found[word] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const real3 middle = liquid.low.xyz + (convert_real3(corner) + TILE / 2) * liquid.cell.xyz;
  const real reach = length(liquid.cell.xyz) * (TILE / 2) + NEARBY_REACH * liquid.cell.w;
  FOR_EACH_ITEM(body, (int)body_count) {
    if (to_body(middle, body, BODY_VALUES).w < reach) atomic_or(found + body / 32, 1u << body % 32);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // Pressure must be able to reach under the whole of a free body, where there may be no particles.
  const bool active = state == TILE_WANTED || (corner.z == 0 && (upsample(found[1], found[0]) & free_bodies) != 0);
  if (state == TILE_CLEAN && !active) return;
  const ulong mask = active ? upsample(found[1], found[0]) : 0;

  const int per_item = TILE_CELLS / GROUP;
  const int first = tile * TILE_PLACES + get_local_id(0) * per_item;
  uint own = 0;
  for (int at = first; at < first + per_item; ++at) own += counts[at];
  uint total;
  uint before = scan_group(own, room, &total);
  for (int at = first; at < first + per_item; ++at) {
    starts[at] = before;
    before += counts[at];
    counts[at] = 0;
  }
  if (get_local_id(0) == 0) {
    starts[tile * TILE_PLACES + TILE_CELLS] = total;
    states[tile] = active ? TILE_ACTIVE : TILE_CLEAN;
    nearby[tile] = mask;
  }

  FOR_EACH_ITEM(k, TILE_CELLS) {
    const int3 cell = corner + place_in_tile(k);
    const int at = index_of(size, cell);
    for (int plane = 0; plane < SUM_PLANES; ++plane) sums[plane * cells + at] = 0;
    uchar4 owner = 0;
    closed[at] = mask != 0 ? cut_cell(&liquid, cell, mask, BODY_VALUES, &owner) : (real4)(0);
    owners[at] = owner;
    if (active) continue;
    faces[at] = stencils[size.w + at] = 0;
    leaks[size.w + at] = pressure[at] = 0;
    potential[at] = 0;
  }
}

// One work-group. It lists the active tiles in order, so that sums over them repeat, and finds where each one's
// particles start. After a fault it lists none, and the rest of the step does nothing.
kernel void list_tiles(int4 size, global const uint* restrict states, global const uint* restrict starts,
                       global uint* restrict tiles, global uint* restrict tile_starts, global uint* faults) {
  local uint room[GROUP + 1];
  const int3 across = tiles_across(size);
  const int all_tiles = across.x * across.y * across.z;
  const int per_item = (all_tiles + GROUP - 1) / GROUP;
  const int first = get_local_id(0) * per_item;
  const int end = min(first + per_item, all_tiles);
  uint own_tiles = 0;
  uint own_particles = 0;
#pragma unroll 4
  for (int tile = first; tile < end; ++tile) {
    own_tiles += states[tile] == TILE_ACTIVE;
    own_particles += starts[tile * TILE_PLACES + TILE_CELLS];
  }
  uint listed;
  uint present;
  uint entry = scan_group(own_tiles, room, &listed);
  uint start = scan_group(own_particles, room, &present);
#pragma unroll 4
  for (int tile = first; tile < end; ++tile) {
    tile_starts[tile] = start;
    start += starts[tile * TILE_PLACES + TILE_CELLS];
    if (states[tile] == TILE_ACTIVE) tiles[FIRST_ENTRY + entry++] = pack_tile(place_in(across, tile));
  }
  if (get_local_id(0) > 0) return;
  const bool sound = (faults[FAULT_NOT_FINITE] & faults[FAULT_TOO_FAST] & faults[FAULT_CROWDED]) == NO_FAULT;
  if (!sound) raise_fault(faults, FAULT_HALTED, 0);
  tiles[LISTED_TILES] = sound ? listed : 0;
  tiles[PRESENT_PARTICLES] = present;
}

// Atomics have left a cell's particles in any order. spread_particles puts that right.
kernel void place_particles(uint2 range, global const uint2* restrict bins, global const uint* restrict starts,
                            global const uint* restrict tile_starts, global uint* restrict members) {
  TAKE_ITEM(i, range);
  const uint2 bin = bins[i];
  if (bin.x != ABSENT) members[tile_starts[bin.x / TILE_PLACES] + starts[bin.x] + bin.y] = i;
}
