// A neighbour at a time. Half of a particle says whether the other half is needed.

INLINE void put_sorted(global real8* sorted, uint count, uint place, real8 particle) {
  sorted[place] = particle;
}

INLINE real8 get_sorted(global const real8* sorted, uint count, uint place) {
  return sorted[place];
}

INLINE Sums sum_water(SubstepGrid grid, global const uint* starts, global const real8* sorted, uint count,
                      const Water* water, real8 own, real3 gravity, bool mirrored, real4 lift) {
  const real reach2 = substep_reach(grid) * substep_reach(grid);
  const real per_reach = 1 / substep_reach(grid);
  const real3 hydrostatic = gravity * water->per_pressure;
  Sums sums = {(real3)(0), 0, 0, 0};
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, own.s012) {
    const real4 other = ((global const real4*)sorted)[2 * j];
    const real3 d = other.xyz - own.s012;
    const real r2 = mad(d.x, d.x, mad(d.y, d.y, d.z * d.z));
    if (r2 >= reach2) continue;
    const real4 motion = ((global const real4*)sorted)[2 * j + 1];
    const real3 closing = own.s456 - motion.xyz;
    const real approach = mad(closing.x, d.x, mad(closing.y, d.y, closing.z * d.z));
    const real root = inverse_root(mad(reach2, (real)0.0001f, r2));
    const real fade = mad(-r2 * root, per_reach, (real)1);
    const real slope = fade * fade * fade * motion.w;

    const real excess = mirrored ? other.w + dot(d, lift.xyz) + lift.w : other.w;
    const real pressure = own.s3 + excess + water->damping * approach * root * root;
    const real held = mirrored ? slope * hold(own.s3 + excess, water) : slope;
    sums.push -= d * (held * pressure);
    sums.push -= closing * (slope * water->viscosity);
    sums.compression = mad(held, approach, sums.compression);
    sums.diffusion = mad(slope, excess - own.s3 - mad(d.x, hydrostatic.x, mad(d.y, hydrostatic.y, d.z * hydrostatic.z)),
                         sums.diffusion);
    sums.neighbours += 1;
  }
  return sums;
}
