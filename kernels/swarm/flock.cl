// A flock at constant speed: Vicsek's alignment and noise, with Reynolds's cohesion and separation.

#define PERSONAL_SPACE 0.4f  // Of the reach.

INLINE real beside_position(real4 velocity, uint id, uint species) {
  return velocity.x;
}

kernel void move_flock(uint2 range, SWARM_ARGUMENTS, Flock flock, ulong seed) {
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  const real reach2 = substep_reach(grid) * substep_reach(grid);
  const real per_space = 1 / (PERSONAL_SPACE * substep_reach(grid));

  real3 flow = 0;
  real3 middle = 0;
  real3 crowding = 0;
  real neighbours = 0;
  const real3 here = sorted_position[i].xyz;
  FOR_EACH_IMAGE(from, here) {
    FOR_EACH_NEARBY(j, noted, sorted_position, from, 2) {
      const real4 other = sorted_position[j];
      const real3 d = other.xyz - from;
      const real r2 = mad(d.x, d.x, mad(d.y, d.y, mad(d.z, d.z, 1e-8f * reach2)));
      const real near = noted && r2 < reach2 && j != i ? 1 : 0;
      flow = mad((real3)(other.w, sorted_velocity_yz[j]), (real3)(near), flow);
      middle = mad(d, (real3)(near), middle);
      crowding = mad(d, (real3)(fmax(mad(inverse_root(r2), near, -per_space), 0)), crowding);
      neighbours += near;
    }
  }

  Random random = random_for(seed, sorted_id[i]);
  const real3 own = SORTED_VELOCITY(i);
  const real3 steering =
      (flock.alignment / flock.speed * flow + flock.cohesion / substep_reach(grid) * middle) / fmax(neighbours, 1) -
      flock.separation * crowding;
  const real3 turned = normalize(own) + steering + flock.noise * random_direction(&random);
  const real3 v = flock.speed * (dot(turned, turned) > 0 ? normalize(turned) : random_direction(&random));
  MOVE_ON(i, v, flock.dt, 0.5f + 0.5f * (v.x + v.y / 2) / flock.speed, neighbours);
}
