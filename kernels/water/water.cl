// The steps of water, and its walls. terms.cl describes the method.

kernel void fill_hydrostatic(uint2 range, global const real4* position, global real* excess, real surface,
                             real per_depth) {
  TAKE_ITEM(i, range);
  excess[i] = per_depth * (surface - position[i].z);
}

kernel void sort_water(uint2 range, SORTING_ARGUMENTS, global const real4* position, global const real4* velocity,
                       global const real* excess, global const uint* id, global real8* sorted,
                       global real* sorted_excess, global uint* sorted_id, global uint* codes, real rest_density) {
  TAKE_PARTICLE(i, place, range, id[i]);
  const real predicted = fmax(excess[i] + velocity[i].w, -MOST_STRETCH * rest_density);
  put_sorted(sorted, range.y, place,
             (real8)(position[i].xyz, predicted, velocity[i].xyz, 1 / (rest_density + predicted)));
  sorted_excess[place] = excess[i];
  sorted_id[place] = id[i];
  codes[place] = code_of(grid, position[i].xyz);
}

// Beyond a face of the box is the mirror image of the water before it.
INLINE void add_box(Sums* sums, SubstepGrid grid, global const uint* starts, global const uint4* codes,
                    global const real8* sorted, uint count, const Water* water, real8 own, const Walls* walls) {
  const real3 face = own.s012 - walls->low.xyz < walls->high.xyz - own.s012 ? walls->low.xyz : walls->high.xyz;
  const real3 gap = fabs(face - own.s012);
  const int near =
      (gap.x < substep_reach(grid)) + 2 * (gap.y < substep_reach(grid)) + 4 * (gap.z < substep_reach(grid));
  for (int image = near; image > 0; image = (image - 1) & near) {
    const real3 flipped = convert_real3(((int3)(image) >> (int3)(0, 1, 2)) & 1);
    const real3 sign = 1 - 2 * flipped;
    const real3 shift = 2 * flipped * (face - own.s012);
    const real3 gravity = walls->gravity.xyz;
    const real8 mirrored = (real8)(own.s012 + shift, own.s3, sign * own.s456, own.s7);
    const real4 lift = (real4)(sign * gravity - gravity, -dot(shift, gravity)) * water->per_pressure;
    const Sums more = sum_water(grid, starts, codes, sorted, count, water, mirrored, sign * gravity, true, lift);
    sums->push += sign * more.push;
    sums->compression += more.compression;
    sums->diffusion += more.diffusion;
    sums->neighbours += more.neighbours;
  }
}

// The kernel's integral over a wall. Twice it shares a stress on the wall out among the particles there.
INLINE real wall_share(real distance, real reach) {
  const real u = clamp(1 - distance / reach, (real)0, (real)1);
  return u * u * u * u * u * (21 + u * (12 * u - 31.5f)) / reach;
}

// The boundary layer is far thinner than a particle, so its friction is a law of the wall.
INLINE real3 wall_drag(Surface wall, real reach, const Water* water, real3 velocity) {
  const real3 relative = velocity - wall.velocity;
  const real3 slip = relative - dot(relative, wall.normal) * wall.normal;
  return slip * (-2 * water->drag * wall_share(wall.distance, reach) * sqrt(dot(slip, slip)));
}

// An obstacle counts as a half-space of water at the particle's own pressure, plus that of its depth. Mirror images
// would disagree around an edge, and make energy. Returns the acceleration, and in w the rate of compression.
INLINE real4 meet_obstacle(Surface wall, real reach, const Water* water, real8 own, real3 gravity) {
  const real u = 1 - fmax(wall.distance, 0) / reach;
  const real surface = wall_share(wall.distance, reach);
  const real volume = u * u * u * u * u * u * (3.5f + u * (1.5f * u - 4.5f));  // The kernel's integral behind the wall.
  const real closing = dot(wall.velocity - own.s456, wall.normal);
  const real weight = dot(gravity, wall.normal);
  const real excesses = 2 * own.s3 - weight * water->per_pressure * (volume / (surface + REAL_MIN) + wall.distance);
  const real held = surface * hold(excesses, water);
  // A lone particle rings against the wall faster than the predicted density can follow, and no neighbour damps it.
  const real damping = 2 * water->damping / reach + 2 * water->rest_density * surface * water->dt;
  const real push = held * (excesses + damping * closing) * water->stiffness * own.s7;
  // Water with no pressure is falling, and is not held up.
  const real3 along = gravity - weight * wall.normal;
  const real borne = clamp(own.s3 / (water->per_pressure * length(gravity) * reach / 4 + REAL_MIN), (real)0, (real)1);
  return (real4)(push * wall.normal - borne * volume * along, 2 * held * closing);
}

kernel void move_water(uint2 range, SIEVE_ARGUMENTS, global uint* faults, global real4* restrict extras, Walls walls,
                       global const Obstacle* restrict obstacles, Water water, global const real8* restrict sorted,
                       global const real* sorted_excess, global const uint* sorted_id, global real4* restrict position,
                       global real4* restrict velocity, global real* excess, global uint* id, real mass) {
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  const real8 own = get_sorted(sorted, range.y, i);
  Sums sums = sum_water(grid, starts, codes, sorted, range.y, &water, own, walls.gravity.xyz, false, (real4)(0));
  const real neighbours = sums.neighbours - 1;
  add_box(&sums, grid, starts, codes, sorted, range.y, &water, own, &walls);
  real4 rates = (real4)(walls.gravity.xyz + sums.push * (water.weight * water.stiffness * own.s7),
                        water.weight * sums.compression);
#pragma unroll
  for (int index = 0; index < SURFACES; ++index) {
    const Surface wall = find_surface(index, own.s012, &walls, obstacles);
    if (!(wall.distance < substep_reach(grid))) continue;
    rates.xyz += wall_drag(wall, substep_reach(grid), &water, own.s456);
    if (index >= 3) rates += meet_obstacle(wall, substep_reach(grid), &water, own, walls.gravity.xyz);
  }

  real3 v = own.s456 + water.dt * rates.xyz;
  real3 x = own.s012 + water.dt * v;
  const real travel2 = dot(v, v) * water.dt * water.dt;
  if (!(travel2 < substep_reach(grid) * substep_reach(grid) / 4)) raise_fault(faults, FAULT_TOO_FAST, sorted_id[i]);
  keep_clear(&x, &v, water.margin, &walls, obstacles);

  const real compression = water.dt * rates.w / own.s7;
  const real denser = sorted_excess[i] + compression + 2 * water.dt * water.diffusion * water.weight * sums.diffusion;
  position[i] = (real4)(x, mass);
  velocity[i] = (real4)(v, compression);
  excess[i] = fmax(denser, -MOST_STRETCH * water.rest_density);
  id[i] = sorted_id[i];
  extras[i] = (real4)(neighbours, denser / water.rest_density, 1 - sums.neighbours * water.per_full, 0);
}

INLINE real8 tally_of(real4 position, real4 velocity, real4 extra) {
  const real speed2 = dot(velocity.xyz, velocity.xyz);
  return (real8)(position.w * speed2 / 2, extra.x, 0, 0, sqrt(speed2), extra.y, 0, 0);
}
