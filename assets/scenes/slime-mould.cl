// Jones's (2010) model of Physarum: each particle turns to the strongest of three scents ahead, and leaves its own.

void start_afresh(global real4* position, global real4* velocity, Random* random) {
  const real turn = 2 * random_uniform(random);
  position->xyz = mix(BOX_LOW, BOX_HIGH, (real3)(random_uniform(random), random_uniform(random), 0.5f));
  velocity->xyz = (real3)(cospi(turn), sinpi(turn), 0);
}

real3 turned(real3 heading, real degrees) {
  const real c = cospi(degrees / 180), s = sinpi(degrees / 180);
  return (real3)(c * heading.x - s * heading.y, s * heading.x + c * heading.y, 0);
}

kernel void scatter(global real4* position, global real4* velocity, uint count, ulong seed) {
  const uint i = get_global_id(0);
  Random random = random_for(seed, i);
  if (i < count) start_afresh(position + i, velocity + i, &random);
}

kernel void steer(global real4* position, global real4* velocity, global const float* scent, DEPOSITS(scent),
                  uint count, ulong seed, real dt, real reach, real angle, real turn, real pace, real fading,
                  real restlessness) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  Random random = random_for(seed, i);
  if (random_uniform(&random) < restlessness) start_afresh(position + i, velocity + i, &random);
  const real3 here = position[i].xyz;
  real3 heading = normalize(velocity[i].xyz);

  // Particles differ in their reach, which gives thick veins and a fine mesh between them.
  const real own_reach = reach * (0.3f + 0.2f * (i % 8));
  const float ahead = scent[CELL_AT(scent, here + own_reach * heading)];
  const float left = scent[CELL_AT(scent, here + own_reach * turned(heading, angle))];
  const float right = scent[CELL_AT(scent, here + own_reach * turned(heading, -angle))];
  if (ahead < fmax(left, right)) heading = turned(heading, (left > right ? turn : -turn) * 2 * random_uniform(&random));

  velocity[i].xyz = pace * heading;
  position[i].xyz = INTO_FIELD(scent, here + dt * pace * heading);
  // However many particles there are, the scent settles at a mean of about 1.
  DEPOSIT(scent, position[i].xyz, fading * SIZE_OF(scent).x * SIZE_OF(scent).y / count);
}

kernel void spread(global const float* scent, global float* next_scent, global float* glow, float fading,
                   real3 mouse_point, int mouse_right) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float around = AT(scent, x - 1, y) + AT(scent, x + 1, y) + AT(scent, x, y - 1) + AT(scent, x, y + 1);
  float next = (1 - fading) * mix(scent[CELL], around / 4, 0.4f);
  if (mouse_right && distance(POINT_OF(scent, x, y), mouse_point) < 12) next += 5;
  next_scent[CELL] = next;
  // The faint mesh and the thick veins differ a hundredfold, so what is drawn is compressed.
  glow[CELL] = sqrt(next / (next + 14));
}
