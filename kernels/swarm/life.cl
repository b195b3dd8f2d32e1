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
  local real likings[8][GROUP];  // A column for each work-item, so that no two reads contend.
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  const real4 here = sorted_position[i];
  const uint species = bits_of(here.w);
  const uint item = get_local_id(0);
  for (uint other = 0; other < 8; ++other) likings[other][item] = attraction[8 * species + other];
  const real reach = substep_reach(grid);

  real3 repulsion = 0;
  real3 pull = 0;
  uint within_reach = 0;
  FOR_EACH_BATCH(batches, grid, starts, here.xyz) {
    global const real4* candidates = sorted_position + batches.batch.first;
#pragma unroll
    for (int k = 0; k < BATCH; ++k) {
      const real4 other = candidates[k];
      const real3 d = other.xyz - batches.batch.from;
      const real extra = reach * reach * (k == 0 || k < batches.batch.left ? 1e-8f : 4);
      const real root = inverse_root(mad(d.x, d.x, mad(d.y, d.y, mad(d.z, d.z, extra))));
      // Both are over the distance.
      const real past_core = mad(-life.core * reach, root, (real)1);
      const real past_reach = mad(-reach, root, (real)1);
      repulsion += d * fmin(past_core, 0);
      pull += d * (likings[(uint)bits_of(other.w)][item] * clamp(fmin(past_core, -past_reach), (real)0, (real)1));
      within_reach += is_negative(past_reach);
    }
  }
  const real neighbours = (real)within_reach - 1;
  const real room = life.crowd / fmax(neighbours, life.crowd);
  const real3 force = (repulsion / life.core + pull * (2 / (1 - life.core) * room * room)) / reach;
  const real3 v = life.retention * sorted_velocity[i].xyz + life.kick * force;
  MOVE_ON(i, v, life.dt, species * life.per_species, neighbours);
}
