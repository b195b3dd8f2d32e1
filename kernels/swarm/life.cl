// Particle life: each species is drawn to, or flees, each other by its own amount, so actions have no reactions.

// Species take turns by id.
INLINE real beside_position(real4 velocity, uint id, uint species) {
  return real_holding(id % species);
}

typedef struct {
  real3 repulsion;
  real3 pull;
  uint within_reach;
} Urges;

// `likings` has a species every GROUP places. What is no `candidate` is put out of reach.
INLINE void feel(Urges* urges, real3 from, real4 other, bool candidate, real reach, real core,
                 local const real* likings) {
  const real3 d = other.xyz - from;
  const real root = inverse_root(mad(d.x, d.x, mad(d.y, d.y, mad(d.z, d.z, reach * reach * (candidate ? 1e-8f : 4)))));
  // Both are over the distance.
  const real past_core = mad(-core * reach, root, (real)1);
  const real past_reach = mad(-reach, root, (real)1);
  urges->repulsion += d * fmin(past_core, 0);
  urges->pull += d * (likings[GROUP * number_held(other.w)] * clamp(fmin(past_core, -past_reach), (real)0, (real)1));
  urges->within_reach += is_negative(past_reach);
}

// `attraction` has a row of 8 for each species.
kernel void move_life(uint2 range, SWARM_ARGUMENTS, Life life, global const real* restrict attraction) {
  local real all_likings[8 * GROUP];  // A column for each work-item, so that no two reads contend.
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  const real4 here = sorted_position[i];
  const uint species = number_held(here.w);
  local real* likings = all_likings + get_local_id(0);
  for (uint other = 0; other < 8; ++other) likings[GROUP * other] = attraction[8 * species + other];
  const real reach = substep_reach(grid);

  Urges urges = {(real3)(0), (real3)(0), 0};
  FOR_EACH_IMAGE(from, here.xyz) {
    FOR_EACH_NEARBY(j, noted, sorted_position, from, 3)
    feel(&urges, from, sorted_position[j], noted, reach, life.core, likings);
  }
  const real neighbours = (real)urges.within_reach - 1;
  const real room = life.crowd / fmax(neighbours, life.crowd);
  const real3 force = (urges.repulsion / life.core + urges.pull * (2 / (1 - life.core) * room * room)) / reach;
  const real3 v = life.retention * SORTED_VELOCITY(i) + life.kick * force;
  MOVE_ON(i, v, life.dt, species * life.per_species, neighbours);
}
