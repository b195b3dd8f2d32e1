// What a member's neighbours read with its position. The file that moves the swarm defines it.
INLINE real beside_position(real4 velocity, uint id, uint species);

// A sorted member is split so that its neighbours read no more than they need, which is what limits a flock.
kernel void sort_swarm(uint2 range, SORTING_ARGUMENTS, global const real4* position, global const real4* velocity,
                       global const uint* id, global real4* sorted_position, global real2* sorted_velocity_yz,
                       global real2* sorted_velocity_x_and_mass, global uint* sorted_id, global uint* codes,
                       uint species) {
  TAKE_PARTICLE(i, place, range, id[i]);
  const real4 own_position = position[i];
  const real4 own_velocity = velocity[i];
  const uint own_id = id[i];
  const real3 point = substep_wrap(grid, own_position.xyz);
  codes[place] = code_of(grid, point);
  sorted_position[place] = (real4)(point, beside_position(own_velocity, own_id, species));
  sorted_velocity_yz[place] = own_velocity.yz;
  sorted_velocity_x_and_mass[place] = (real2)(own_velocity.x, own_position.w);
  sorted_id[place] = own_id;
}

// A kernel that moves a swarm takes these after its range, and ends with MOVE_ON.
#define SWARM_ARGUMENTS                                                                                              \
  SIEVE_ARGUMENTS, global uint *faults, global real4 *restrict extras, global const real4 *restrict sorted_position, \
      global const real2 *restrict sorted_velocity_yz, global const real2 *restrict sorted_velocity_x_and_mass,      \
      global const uint *restrict sorted_id, global real4 *restrict position, global real4 *restrict velocity,       \
      global uint *restrict id, global float *restrict tone

#define SORTED_VELOCITY(i) (real3)(sorted_velocity_x_and_mass[i].x, sorted_velocity_yz[i])

#define MOVE_ON(i, v, dt, shade, neighbours)                                                                       \
  if (!(length(v) * (dt) < substep_reach(grid))) raise_fault(faults, FAULT_TOO_FAST, sorted_id[i]);                \
  position[i] = (real4)(substep_wrap(grid, sorted_position[i].xyz + (dt) * (v)), sorted_velocity_x_and_mass[i].y); \
  velocity[i] = (real4)(v, 0);                                                                                     \
  id[i] = sorted_id[i];                                                                                            \
  tone[i] = (shade);                                                                                               \
  extras[i] = (real4)(neighbours, 0, 0, 0)

INLINE real8 tally_of(real4 position, real4 velocity, real4 extra) {
  const real speed = length(velocity.xyz);
  return (real8)(speed > 0 ? velocity.xyz / speed : (real3)(0), extra.x, speed, extra.x, 0, 0);
}
