// A tile on a CPU. One work-item does the whole of it, with a vector of targets against a source at a time.

#define STAGE 1  // Nothing is staged in local memory.

INLINE void sum_vector(global const real4* bodies, global real4* partial, Tile tile, uint first, real softening2,
                       bool softened, bool measuring) {
  Wide4 here;
  gather_wide(&here, bodies + first);
  Wide4 sum = {0};
#pragma unroll 4
  for (uint j = tile.first_source; j < tile.end_source; ++j) {
    global const real* other = (global const real*)(bodies + j);  // As scalars, which broadcast from memory for free.
    const Wide dx = other[0] - here.x, dy = other[1] - here.y, dz = other[2] - here.z;
    const Wide r2 = dz * dz + (dy * dy + (dx * dx + softening2));
    const Wide root = inverse_roots(r2, softened);
    const Wide inverse = softened ? root : r2 >= REAL_MIN ? root : (Wide)(0);
    const Wide potential = other[3] * inverse;
    const Wide strength = potential * (inverse * inverse);
    const Wide pull = softened ? strength : r2 > softening2 ? strength : (Wide)(0);
    sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
    if (measuring) sum.w += WIDE_NUMBERS == (real)(int)(j - first) ? (Wide)(0) : potential;
  }
  for (uint b = 0; b < WIDTH; ++b) add_to_lane(partial, tile, first + b, one_of(&sum, b));
}

INLINE void sum_tile(global const real4* bodies, global real4* partial, Tile tile, real softening2, local real4* staged,
                     bool softened, bool measuring) {
#pragma unroll 1
  for (uint first = tile.first_target; first < tile.first_target + BLOCK; first += WIDTH)
    sum_vector(bodies, partial, tile, first, softening2, softened, measuring);
}
