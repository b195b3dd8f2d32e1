// A neighbour at a time, from the sieve. The halves of a particle are in two arrays, PLANE_GAP apart.

INLINE void put_sorted(global real8* sorted, uint count, uint place, real8 particle) {
  global real4* halves = (global real4*)sorted;
  halves[place] = particle.lo;
  halves[count + PLANE_GAP + place] = particle.hi;
}

INLINE real8 get_sorted(global const real8* sorted, uint count, uint place) {
  global const real4* halves = (global const real4*)sorted;
  return (real8)(halves[place], (halves + count + PLANE_GAP)[place]);
}

INLINE Sums sum_water(SubstepGrid grid, global const uint* starts, global const uint4* codes,
                      global const real8* sorted, uint count, const Water* water, real8 own, real3 gravity,
                      bool mirrored, real4 lift) {
  const real reach2 = substep_reach(grid) * substep_reach(grid);
  const real per_reach = 1 / substep_reach(grid);
  const real3 hydrostatic = gravity * water->per_pressure;
  Sums sums = {(real3)(0), 0, 0, 0};
  FOR_EACH_NEARBY(j, noted, (global const real4*)sorted, own.s012, 3) {
    const real4 other = get_sorted(sorted, count, j).lo;
    const real4 motion = get_sorted(sorted, count, j).hi;
    const real3 d = other.xyz - own.s012;
    const real r2 = mad(d.x, d.x, mad(d.y, d.y, d.z * d.z));
    const real3 closing = own.s456 - motion.xyz;
    const real approach = mad(closing.x, d.x, mad(closing.y, d.y, closing.z * d.z));
    const real root = inverse_root(mad(reach2, (real)0.0001f, r2));
    const real fade = mad(-r2 * root, per_reach, (real)1);
    const real near = noted && r2 < reach2 ? 1 : 0;
    const real slope = fade * fade * (fade * near) * motion.w;

    const real excess = mirrored ? other.w + dot(d, lift.xyz) + lift.w : other.w;
    const real pressure = own.s3 + excess + water->damping * approach * root * root;
    const real held = mirrored ? slope * hold(own.s3 + excess, water) : slope;
    sums.push -= d * (held * pressure);
    sums.push -= closing * (slope * water->viscosity);
    sums.compression = mad(held, approach, sums.compression);
    const real surplus = mad(-d.x, hydrostatic.x, mad(-d.y, hydrostatic.y, mad(-d.z, hydrostatic.z, excess - own.s3)));
    sums.diffusion = mad(slope, surplus, sums.diffusion);
    sums.neighbours += near;
  }
  return sums;
}
