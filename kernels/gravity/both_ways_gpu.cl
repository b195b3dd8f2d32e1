// A mutual tile on a GPU. The group stages TURN sources for each work-item. They go round the group, to another
// work-item at each barrier, so each has one work-item at a time to add to its reaction, and always in the same order.

#define TURN 2
#define MUTUAL_STAGE (TURN * GROUP > STAGE ? TURN * GROUP : STAGE)

// As add_pull, and the same the other way. Here `softened` also promises that one over the distance cubed is in range.
// If not `weighed`, both masses count as 1.
INLINE void add_both(real4* sum, real4* reaction, real4 here, real4 other, real softening2, bool softened,
                     bool measuring, bool weighed) {
  const real3 d = other.xyz - here.xyz;
  const real r2 = mad(d.z, d.z, mad(d.y, d.y, mad(d.x, d.x, softening2)));
  const real root = inverse_root(r2);
  const real inverse = softened || r2 >= REAL_MIN ? root : 0;
  const real square = softened || r2 > softening2 ? inverse * inverse : 0;
  const real2 masses = weighed ? (real2)(other.w, here.w) : (real2)(1);
  const real2 pulls = softened ? masses * (inverse * square) : masses * inverse * square;
  sum->xyz = mad(d, (real3)(pulls.x), sum->xyz);
  reaction->xyz = mad(-d, (real3)(pulls.y), reaction->xyz);
  if (measuring) {
    sum->w = mad(masses.x, inverse, sum->w);
    reaction->w = mad(masses.y, inverse, reaction->w);
  }
}

// A vector load would put every x and z into registers of one bank on NVIDIA's GPUs, and they would then wait for it.
INLINE real4 read_by_parts(volatile global const real* parts) {
  return (real4)(parts[0], parts[1], parts[2], parts[3]);
}

// If not `weighed`, the targets have one mass and so do the sources.
INLINE void sum_both_ways(global const real4* bodies, global real4* partial, Tile tile, Tile back, real softening2,
                          local real4* staged, local real4* reactions, bool softened, bool measuring, bool weighed) {
  const uint item = get_local_id(0);
  real4 here[BODIES];
  real4 sum[BODIES];
#pragma unroll
  for (uint b = 0; b < BODIES; ++b) {
    here[b] = read_by_parts((global const real*)(bodies + tile.first_target + b * GROUP + item));
    sum[b] = 0;
  }
  const real target_mass = weighed ? 1 : bodies[tile.first_target].w;
  const real source_mass = weighed ? 1 : bodies[tile.first_source].w;

#pragma unroll 1
  for (uint base = tile.first_source; base < tile.end_source; base += TURN * GROUP) {
#pragma unroll
    for (uint t = 0; t < TURN; ++t) {
      staged[t * GROUP + item] = bodies[base + t * GROUP + item];
      reactions[t * GROUP + item] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint turn = 0; turn < GROUP; ++turn) {
      real4 other[TURN];
      real4 reaction[TURN];
#pragma unroll
      for (uint t = 0; t < TURN; ++t) {
        other[t] = staged[t * GROUP + (item ^ turn)];
        reaction[t] = reactions[t * GROUP + (item ^ turn)];
      }
#pragma unroll
      for (uint b = 0; b < BODIES; ++b) {
#pragma unroll
        for (uint t = 0; t < TURN; ++t)
          add_both(&sum[b], &reaction[t], here[b], other[t], softening2, softened, measuring, weighed);
      }
#pragma unroll
      for (uint t = 0; t < TURN; ++t) reactions[t * GROUP + (item ^ turn)] = reaction[t];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (uint t = 0; t < TURN; ++t)
      add_to_lane(partial, back, base + t * GROUP + item, target_mass * reactions[t * GROUP + item]);
  }

#pragma unroll
  for (uint b = 0; b < BODIES; ++b)
    add_to_lane(partial, tile, tile.first_target + b * GROUP + item, source_mass * sum[b]);
}
