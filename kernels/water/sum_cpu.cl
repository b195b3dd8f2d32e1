// Eight neighbours to a vector, with no branch. Each of a particle's values is in an array of its own, and PLANE_GAP
// zeros follow each array, which a vector may run into.

INLINE void put_sorted(global real8* sorted, uint count, uint place, real8 particle) {
  real values[8];
  vstore8(particle, 0, values);
#pragma unroll
  for (size_t plane = 0; plane < 8; ++plane)
    ((global real*)sorted)[plane * (count + PLANE_GAP) + place] = values[plane];
}

INLINE real8 get_sorted(global const real8* sorted, uint count, uint place) {
  global const real* at = (global const real*)sorted + place;
  const size_t plane = count + PLANE_GAP;
  return (real8)(at[0], at[plane], at[2 * plane], at[3 * plane], at[4 * plane], at[5 * plane], at[6 * plane],
                 at[7 * plane]);
}

// In line, where vload8 may be a call.
INLINE real8 load8(global const real* at) {
  return (real8)(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]);
}

INLINE Sums sum_water(SubstepGrid grid, global const uint* starts, global const uint4* codes,
                      global const real8* sorted, uint count, const Water* water, real8 own, real3 gravity,
                      bool mirrored, real4 lift) {
  const real reach2 = substep_reach(grid) * substep_reach(grid);
  const real per_reach = 1 / substep_reach(grid);
  const real3 hydrostatic = gravity * water->per_pressure;
  const size_t plane = count + PLANE_GAP;
  real8 push_x = 0, push_y = 0, push_z = 0, compression = 0, diffusion = 0, neighbours = 0;
  for (SubstepSweep sweep = substep_sweep(grid, own.s012); substep_next_run(&sweep, grid, starts);) {
    for (uint j = sweep.first; j < sweep.end; j += 8) {
      global const real* at = (global const real*)sorted + j;
      const real8 dx = load8(at) - own.s0;
      const real8 dy = load8(at + plane) - own.s1;
      const real8 dz = load8(at + 2 * plane) - own.s2;
      const real8 r2 = dx * dx + (dy * dy + dz * dz);
      const mask8 near = (r2 < (real8)(reach2)) & ((mask8)(0, 1, 2, 3, 4, 5, 6, 7) < (mask8)(sweep.end - j));
      const real8 closing_x = own.s4 - load8(at + 4 * plane);
      const real8 closing_y = own.s5 - load8(at + 5 * plane);
      const real8 closing_z = own.s6 - load8(at + 6 * plane);
      const real8 approach = closing_x * dx + (closing_y * dy + closing_z * dz);
      const real8 root = inverse_root8(reach2 * 0.0001f + r2, false);
      const real8 fade = 1 - r2 * root * per_reach;
      const real8 slope = near ? fade * fade * fade * load8(at + 7 * plane) : (real8)(0);

      real8 excess = load8(at + 3 * plane);
      if (mirrored) excess += dx * lift.x + (dy * lift.y + (dz * lift.z + lift.w));
      const real8 pressure = own.s3 + excess + water->damping * approach * root * root;
      const real8 held =
          mirrored ? slope * clamp(1 + (own.s3 + excess) * water->per_tension, (real8)(0), (real8)(1)) : slope;
      push_x -= dx * (held * pressure) + closing_x * (slope * water->viscosity);
      push_y -= dy * (held * pressure) + closing_y * (slope * water->viscosity);
      push_z -= dz * (held * pressure) + closing_z * (slope * water->viscosity);
      compression += held * approach;
      diffusion += slope * (excess - own.s3 - (dx * hydrostatic.x + (dy * hydrostatic.y + dz * hydrostatic.z)));
      neighbours += near ? (real8)(1) : (real8)(0);
    }
  }
  const Sums sums = {(real3)(sum_of_eight(push_x), sum_of_eight(push_y), sum_of_eight(push_z)),
                     sum_of_eight(compression), sum_of_eight(diffusion), sum_of_eight(neighbours)};
  return sums;
}
