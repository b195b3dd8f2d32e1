// Drift-kick-drift leapfrog. Forces are taken at the midpoint, half a step's drift ahead of the state. Positions and
// velocities are in step with each other after every step, and nothing else carries over.

INLINE real4 half_drift(real4 position, real3 velocity, real dt) {
  return (real4)(mad(velocity, (real3)(dt / 2), position.xyz), position.w);
}

INLINE real3 kick(real3 velocity, real3 pull, real constant_dt) {
  return mad(pull, (real3)(constant_dt), velocity);
}

// Takes body `i` from its midpoint to the next. `sum` is the pull there, and the potential. `samples` may be null.
INLINE void finish_step(uint i, real4 middle, real3 before, real4 sum, real dt, real constant_dt,
                        global real4* position, global real4* velocity, global real4* midpoint, global real4* samples) {
  const real3 after = kick(before, sum.xyz, constant_dt);
  const real4 moved = half_drift(middle, after, dt);
  position[i] = moved;
  velocity[i] = (real4)(after, 0);
  midpoint[i] = half_drift(moved, after, dt);
  if (samples) samples[i] = (real4)((before + after) / 2, sum.w);
}
