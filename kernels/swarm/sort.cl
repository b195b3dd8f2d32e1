// A sorted member of a swarm is its position and the bits of its species, and its velocity and mass. Species take turns
// by id.
kernel void sort_swarm(uint2 range, SORTING_ARGUMENTS, global const real4* position, global const real4* velocity,
                       global const uint* id, global real4* sorted_position, global real4* sorted_velocity,
                       global uint* sorted_id, global uint* codes, uint species) {
  TAKE_PARTICLE(i, place, range, id[i]);
  const real3 point = substep_wrap(grid, position[i].xyz);
  codes[place] = code_of(grid, point);
  sorted_position[place] = (real4)(point, real_from_bits(id[i] % species));
  sorted_velocity[place] = (real4)(velocity[i].xyz, position[i].w);
  sorted_id[place] = id[i];
}

// A kernel that moves a swarm takes these after its range, and ends with MOVE_ON.
#define SWARM_ARGUMENTS                                                                                              \
  SIEVE_ARGUMENTS, global uint *faults, global real4 *restrict extras, global const real4 *restrict sorted_position, \
      global const real4 *restrict sorted_velocity, global const uint *restrict sorted_id,                           \
      global real4 *restrict position, global real4 *restrict velocity, global uint *restrict id,                    \
      global float *restrict tone

#define MOVE_ON(i, v, dt, shade, neighbours)                                                            \
  if (!(length(v) * (dt) < substep_reach(grid))) raise_fault(faults, FAULT_TOO_FAST, sorted_id[i]);     \
  position[i] = (real4)(substep_wrap(grid, sorted_position[i].xyz + (dt) * (v)), sorted_velocity[i].w); \
  velocity[i] = (real4)(v, 0);                                                                          \
  id[i] = sorted_id[i];                                                                                 \
  tone[i] = (shade);                                                                                    \
  extras[i] = (real4)(neighbours, 0, 0, 0)

INLINE real8 tally_of(real4 position, real4 velocity, real4 extra) {
  const real speed = length(velocity.xyz);
  return (real8)(speed > 0 ? velocity.xyz / speed : (real3)(0), extra.x, speed, extra.x, 0, 0);
}
