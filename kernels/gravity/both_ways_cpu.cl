// A mutual tile on a CPU, whose chunk is a whole block. One work-item does it, with a vector of sources against a few
// targets at a time. A reaction then needs no sum across a vector, and each target needs only one.

#define MUTUAL_STAGE 1  // Nothing is staged in local memory.

// As many as leave room in the registers, of which the wider processors have twice as many.
#define TARGETS (WIDTH / 4)

INLINE real sum_across(Wide values) {
  return sum_of_eight(fold_to_eight(values));
}

// If not `weighed`, the targets have one mass and so do the sources.
INLINE void sum_both_ways(global const real4* bodies, global real4* partial, Tile tile, Tile back, real softening2,
                          local real4* staged, local real4* unused, bool softened, bool measuring, bool weighed) {
  Wide4 sources[BLOCK / WIDTH];
  Wide4 reactions[BLOCK / WIDTH];
#pragma unroll 1
  for (uint j = 0; j < BLOCK / WIDTH; ++j) {
    gather_wide(sources + j, bodies + tile.first_source + j * WIDTH);
    reactions[j] = (Wide4){0};
  }
  const real target_mass = weighed ? 1 : bodies[tile.first_target].w;
  const real source_mass = weighed ? 1 : bodies[tile.first_source].w;

#pragma unroll 1
  for (uint first = tile.first_target; first < tile.first_target + BLOCK; first += TARGETS) {
    Wide4 sums[TARGETS] = {0};
#pragma unroll 1
    for (uint j = 0; j < BLOCK / WIDTH; ++j) {
      Wide4 reaction = reactions[j];
#pragma unroll
      for (uint t = 0; t < TARGETS; ++t) {
        global const real* here = (global const real*)(bodies + first + t);  // Scalars broadcast from memory for free.
        const Wide dx = sources[j].x - here[0], dy = sources[j].y - here[1], dz = sources[j].z - here[2];
        const Wide r2 = dz * dz + (dy * dy + (dx * dx + softening2));
        const Wide root = inverse_roots(r2, softened);
        const Wide inverse = softened ? root : r2 >= REAL_MIN ? root : (Wide)(0);
        const Wide square = softened ? inverse * inverse : r2 > softening2 ? inverse * inverse : (Wide)(0);
        const Wide there_mass = weighed ? sources[j].w : (Wide)(1);
        const real here_mass = weighed ? here[3] : 1;
        const Wide pull = softened ? there_mass * (inverse * square) : there_mass * inverse * square;
        const Wide push = softened ? here_mass * (inverse * square) : here_mass * inverse * square;
        sums[t].x += dx * pull, sums[t].y += dy * pull, sums[t].z += dz * pull;
        reaction.x -= dx * push, reaction.y -= dy * push, reaction.z -= dz * push;
        if (measuring) sums[t].w += there_mass * inverse, reaction.w += here_mass * inverse;
      }
      reactions[j] = reaction;
    }
#pragma unroll
    for (uint t = 0; t < TARGETS; ++t) {
      const real4 sum =
          (real4)(sum_across(sums[t].x), sum_across(sums[t].y), sum_across(sums[t].z), sum_across(sums[t].w));
      add_to_lane(partial, tile, first + t, source_mass * sum);
    }
  }
#pragma unroll 1
  for (uint j = 0; j < BLOCK; ++j)
    add_to_lane(partial, back, tile.first_source + j, target_mass * one_of(reactions + j / WIDTH, j % WIDTH));
}
