// Sums samples (velocity, and mass over distance) into `rows` rows for the host to finish in double precision.
// A row is momentum (3), kinetic energy, potential energy over -G, the sum of |momentum|, 0, and 1 to say it is there.
// Masses are scaled by `per_mass`, which keeps SI energies within a float's range.
kernel void sum_totals(global const real4* position, global const real4* samples, global real8* totals, uint count,
                       uint rows, real per_mass, uint first_row) {
  const uint row = get_global_id(0);
  if (row >= rows) return;
  real8 total = (real8)(0, 0, 0, 0, 0, 0, 0, 1);
  for (uint i = row; i < count; i += rows) {
    const real4 sampled = samples[i];
    const real speed2 = dot(sampled.xyz, sampled.xyz);
    total += position[i].w * per_mass * (real8)(sampled.xyz, speed2 / 2, sampled.w / 2, sqrt(speed2), 0, 0);
  }
  totals[first_row + row] = total;
}
