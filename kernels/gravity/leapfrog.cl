// Drift-kick-drift leapfrog. Forces are taken at the midpoint, half a step's drift ahead of the state. Positions and
// velocities are in step with each other after every step, and nothing else carries over.

INLINE real4 half_drift(real4 position, real3 velocity, real dt) {
  return (real4)(mad(velocity, (real3)(dt / 2), position.xyz), position.w);
}

INLINE real3 kick(real3 velocity, real3 pull, real constant_dt) {
  return mad(pull, (real3)(constant_dt), velocity);
}
