// Particle life: each species is drawn to, or flees, each other by its own amount, so actions have no reactions.

typedef struct {
  real core;       // The share of the reach within which all repel.
  real kick;       // The speed that a unit of force adds in a step.
  real retention;  // The share of its speed that a particle keeps over a step.
  real crowd;      // Past this many neighbours attraction fades, which stops clumps from collapsing.
  real per_species;
  real dt;
} Life;

// `attraction` has a row of 8 for each species.
kernel void move_life(uint2 range, SWARM_ARGUMENTS, Life life, global const real* restrict attraction) {
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  const real4 here = sorted_position[i];
  global const real* liking = attraction + 8 * (int)here.w;
  const real reach2 = substep_reach(grid) * substep_reach(grid);
  const real per_reach = 1 / substep_reach(grid);
  const real per_core = 1 / life.core;
  const real per_band = 2 / (1 - life.core);

  real3 repulsion = 0;
  real3 pull = 0;
  real neighbours = -1;
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, here.xyz) {
    const real4 other = sorted_position[j];
    const real3 d = other.xyz - sweep.from;
    const real r2 = mad(d.x, d.x, mad(d.y, d.y, d.z * d.z));
    if (r2 >= reach2) continue;
    const real root = inverse_root(mad(reach2, (real)1e-8f, r2));
    const real q = r2 * root * per_reach;
    repulsion += d * (root * fmin(mad(q, per_core, (real)-1), 0));
    pull += d * (root * liking[(int)other.w] * fmax(fmin(q - life.core, 1 - q), 0));
    neighbours += 1;
  }
  const real room = life.crowd / fmax(neighbours, life.crowd);
  const real3 force = repulsion + pull * (per_band * room * room);
  const real3 v = life.retention * sorted_velocity[i].xyz + life.kick * force;
  MOVE_ON(i, v, life.dt, here.w * life.per_species, neighbours);
}
