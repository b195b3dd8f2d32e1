// All-pairs forces for GPUs, with each pair worked out once for both of its bodies: 17 instructions in place of 26.
// sim/solvers/gravity/tiling.hpp says which tiles do it, and where the reactions go.
//
// The group stages TURN sources for each work-item. They go round the group, a work-item on at each barrier, so each
// has one work-item at a time to add to its reaction, and always in the same order.

#define TURN 2

// As add_pull, and the same the other way. Here `softened` also promises that one over the distance cubed is in range.
INLINE void add_both(real4* sum, real4* reaction, real4 here, real4 other, real softening2, bool softened,
                     bool measuring) {
  const real3 d = other.xyz - here.xyz;
  const real r2 = mad(d.z, d.z, mad(d.y, d.y, mad(d.x, d.x, softening2)));
  const real root = inverse_root(r2);
  const real inverse = softened || r2 >= REAL_MIN ? root : 0;
  const real square = softened || r2 > softening2 ? inverse * inverse : 0;
  const real2 masses = (real2)(other.w, here.w);
  const real2 pulls = softened ? masses * (inverse * square) : masses * inverse * square;
  sum->xyz = mad(d, (real3)(pulls.x), sum->xyz);
  reaction->xyz = mad(-d, (real3)(pulls.y), reaction->xyz);
  if (measuring) {
    sum->w = mad(other.w, inverse, sum->w);
    reaction->w = mad(here.w, inverse, reaction->w);
  }
}

INLINE void sum_both_ways(global const real4* bodies, global real4* partial, Tile tile, Tile back, real softening2,
                          local real4* staged, local real4* reactions, bool softened, bool measuring) {
  const uint item = get_local_id(0);
  real4 here[BODIES];
  real4 sum[BODIES];
#pragma unroll
  for (uint b = 0; b < BODIES; ++b) {
    here[b] = bodies[tile.first_target + b * GROUP + item];
    sum[b] = 0;
  }

  for (uint base = tile.first_source; base < tile.end_source; base += TURN * GROUP) {
    for (uint at = item; at < TURN * GROUP; at += GROUP) {
      staged[at] = bodies[base + at];
      reactions[at] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint turn = 0; turn < GROUP; ++turn) {
#pragma unroll
      for (uint t = 0; t < TURN; ++t) {
        const uint at = t * GROUP + (item + turn) % GROUP;
        const real4 other = staged[at];
        real4 reaction = reactions[at];
#pragma unroll
        for (uint b = 0; b < BODIES; ++b) add_both(&sum[b], &reaction, here[b], other, softening2, softened, measuring);
        reactions[at] = reaction;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint at = item; at < TURN * GROUP; at += GROUP) add_to_lane(partial, back, base + at, reactions[at]);
  }

#pragma unroll
  for (uint b = 0; b < BODIES; ++b) add_to_lane(partial, tile, tile.first_target + b * GROUP + item, sum[b]);
}

INLINE void sum_mutual_tile(global const real4* bodies, global real4* partial, TileLayout layout, TileIndex first,
                            real softening2, local real4* staged, local real4* reactions, bool softened,
                            bool measuring) {
  Tile tile = find_tile(first, layout);
  const uint ahead = tile.first_source / BLOCK;
  tile.first_source = (tile.first_source + tile.first_target) % layout.sources;
  tile.end_source = tile.first_source + layout.chunk_length;
  if (ahead == 0 || 2 * ahead == layout.blocks) {
    sum_tile(bodies, partial, tile, softening2, staged, softened, measuring);
  } else {
    const uint reaction_lanes = min((layout.blocks - 1) / 2, layout.lanes / (BLOCK / layout.chunk_length));
    const Tile back = {0, 0, 0, (size_t)(layout.lanes + (ahead - 1) % reaction_lanes) * layout.sources,
                       ahead <= reaction_lanes};
    sum_both_ways(bodies, partial, tile, back, softening2, staged, reactions, softened, measuring);
  }
}

#define FORCE_KERNEL(name, softened, measuring)                                                                       \
  kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(global const real4* restrict bodies,            \
                                                                      global real4* restrict partial, uint4 layout,   \
                                                                      real softening2, uint2 first) {                 \
    local real4 staged[TURN * GROUP > STAGE ? TURN * GROUP : STAGE];                                                  \
    local real4 reactions[TURN * GROUP];                                                                              \
    sum_mutual_tile(bodies, partial, layout_from(layout), index_from(first), softening2, staged, reactions, softened, \
                    measuring);                                                                                       \
  }

FORCE_KERNELS
