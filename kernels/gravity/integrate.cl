// The cheap half of a step.

// Bodies past `count` pad the last block: they have no mass.
kernel void find_midpoints(global const real4* position, global const real4* velocity, global real4* midpoint,
                           uint count, uint padded_count, real dt) {
  const uint i = get_global_id(0);
  if (i < padded_count) midpoint[i] = i < count ? half_drift(position[i], velocity[i].xyz, dt) : 0;
}

// `partial` holds the forces as `lanes` arrays, which are added in order.
kernel void integrate(uint2 range, global real4* restrict position, global real4* restrict velocity,
                      global real4* restrict midpoint, global const real4* restrict partial,
                      global real4* restrict samples, uint lane_length, uint lanes, uint measuring, real dt,
                      real constant_dt) {
  TAKE_ITEM(i, range);
  real4 sum = 0;
#pragma unroll 8
  for (uint lane = 0; lane < lanes; ++lane) sum += partial[(size_t)lane * lane_length + i];
  finish_step(i, midpoint[i], velocity[i].xyz, sum, dt, constant_dt, position, velocity, midpoint,
              measuring ? samples : 0);
}
