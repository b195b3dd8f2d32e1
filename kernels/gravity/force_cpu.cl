// All-pairs forces for CPUs. One work-item does a whole tile, eight targets to a vector.

INLINE void sum_eight(global const real4* bodies, global real4* partial, Tile tile, uint first, real softening2,
                      bool softened, bool measuring) {
  global const real4* targets = bodies + first;
  const real8 x = GATHER(targets, x);
  const real8 y = GATHER(targets, y);
  const real8 z = GATHER(targets, z);
  const mask8 index = (mask8)(first) + (mask8)(0, 1, 2, 3, 4, 5, 6, 7);
  real8 ax = 0, ay = 0, az = 0, potentials = 0;

#pragma unroll 4
  for (uint j = tile.first_source; j < tile.end_source; ++j) {
    global const real* other = (global const real*)(bodies + j);  // As scalars, which broadcast from memory for free.
    const real8 dx = other[0] - x;
    const real8 dy = other[1] - y;
    const real8 dz = other[2] - z;
    const real8 r2 = dz * dz + (dy * dy + (dx * dx + softening2));
    const real8 root = inverse_root8(r2, softened);
    const real8 inverse = softened ? root : select((real8)(0), root, r2 >= (real8)(REAL_MIN));
    const real8 potential = other[3] * inverse;
    const real8 strength = potential * (inverse * inverse);
    const real8 pull = softened ? strength : select((real8)(0), strength, r2 > (real8)(softening2));
    ax += dx * pull;
    ay += dy * pull;
    az += dz * pull;
    if (measuring) potentials += select(potential, (real8)(0), index == (mask8)(j));
  }

  real sums[4][8];
  vstore8(ax, 0, sums[0]);
  vstore8(ay, 0, sums[1]);
  vstore8(az, 0, sums[2]);
  vstore8(potentials, 0, sums[3]);
  for (uint b = 0; b < 8; ++b) {
    add_to_lane(partial, tile, first + b, (real4)(sums[0][b], sums[1][b], sums[2][b], sums[3][b]));
  }
}

#define FORCE_KERNEL(name, softened, measuring)                                                                        \
  kernel void name(global const real4* restrict bodies, global real4* restrict partial, uint4 layout, real softening2, \
                   uint2 first) {                                                                                      \
    const Tile tile = find_tile(index_from(first), layout_from(layout));                                               \
    for (uint b = 0; b < BLOCK; b += 8) {                                                                              \
      sum_eight(bodies, partial, tile, tile.first_target + b, softening2, softened, measuring);                        \
    }                                                                                                                  \
  }

FORCE_KERNELS
