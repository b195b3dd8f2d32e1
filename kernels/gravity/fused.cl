// Tiny systems: one work-group runs many steps in one launch, with COUNT bodies in registers and local memory.

#define BODIES ((COUNT + GROUP - 1) / GROUP)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void run_steps(global real4* position, global real4* velocity,
                                                                         real softening2, real dt, real constant_dt,
                                                                         uint steps) {
  local real4 midpoints[2][COUNT];  // Used in turn, so that a step needs one barrier.
  const uint first = get_local_id(0) * BODIES;
  real4 x[BODIES];
  real3 v[BODIES];
  for (uint b = 0; b < BODIES; ++b) {
    x[b] = position[min(first + b, COUNT - 1u)];
    v[b] = velocity[min(first + b, COUNT - 1u)].xyz;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);  // Spare work-items have read the last body, which its owner will write.

  for (uint step = 0; step < steps; ++step) {
    local real4* midpoint = midpoints[step & 1];
    for (uint b = 0; b < BODIES; ++b) {
      x[b] = half_drift(x[b], v[b], dt);
      if (first + b < COUNT) midpoint[first + b] = x[b];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = 0; b < BODIES; ++b) {
      real4 sum = 0;
#pragma unroll 8
      for (uint j = 0; j < COUNT; ++j) add_pull(&sum, x[b].xyz, midpoint[j], softening2, false, false);
      v[b] = kick(v[b], sum.xyz, constant_dt);
      x[b] = half_drift(x[b], v[b], dt);
    }
  }

  for (uint b = 0; b < BODIES && first + b < COUNT; ++b) {
    position[first + b] = x[b];
    velocity[first + b] = (real4)(v[b], 0);
  }
}

kernel void sample_bodies(global const real4* position, global const real4* velocity, global real4* samples,
                          real softening2) {
  const uint i = get_global_id(0);
  if (i >= COUNT) return;
  real4 sum = 0;
  for (uint j = 0; j < COUNT; ++j) add_pull(&sum, position[i].xyz, position[j], softening2, false, j != i);
  samples[i] = (real4)(velocity[i].xyz, sum.w);
}
