// Weakly compressible SPH, with Wendland's C2 kernel and the density diffusion of Fourtakas et al. (2019).
// docs/solvers.md gives the equations.
//
// The state has the density less the rest density in `excess`, and in velocity.w what compression added to it in the
// last step. Adding that again predicts the density where the particles now are, so one pass over the neighbours gives
// a step as stable as the usual two do.

typedef struct {
  real rest_density;
  real stiffness;  // The speed of sound, squared.
  real weight;     // The mass times the scale of the kernel's gradient.
  real diffusion;  // Of density, in m^2/s.
  real viscosity;  // Kinematic, times ten.
  real margin;     // The nearest that a particle comes to a wall.
  real dt;
} Water;

kernel void fill_hydrostatic(uint2 range, global const real4* position, global real* excess, real surface,
                             real per_depth) {
  TAKE_ITEM(i, range);
  excess[i] = per_depth * (surface - position[i].z);
}

// A sorted particle is its position and predicted excess, and its velocity and volume over mass.
kernel void sort_water(uint2 range, SORTING_ARGUMENTS, global const real4* position, global const real4* velocity,
                       global const real* excess, global const uint* id, global real8* sorted,
                       global real* sorted_excess, global uint* sorted_id, real rest_density) {
  TAKE_PARTICLE(i, place, range, id[i]);
  const real predicted = excess[i] + velocity[i].w;
  sorted[place] = (real8)(position[i].xyz, predicted, velocity[i].xyz, 1 / (rest_density + predicted));
  sorted_excess[place] = excess[i];
  sorted_id[place] = id[i];
}

// Each is still to be multiplied by `weight`.
typedef struct {
  real3 push;
  real compression;
  real diffusion;
  real neighbours;
} Sums;

// The water beyond a wall is the mirror image of the water before it, which slips freely and never pulls. A particle's
// own image meets the real water in its place. `lift` turns an offset from the image into the hydrostatic excess that
// the mirrored neighbour has over the real one, and `plane` leaves out water that is itself beyond the wall.
INLINE Sums sum_water(SubstepGrid grid, global const uint* starts, global const real8* sorted, const Water* water,
                      real8 own, real3 gravity, bool mirrored, real4 lift, real4 plane) {
  const real reach2 = substep_reach(grid) * substep_reach(grid);
  const real per_reach = 1 / substep_reach(grid);
  const real3 hydrostatic = gravity * (water->rest_density / water->stiffness);
  const real viscosity = water->viscosity * water->rest_density / water->stiffness;
  Sums sums = {(real3)(0), 0, 0, 0};
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, own.s012) {
    const real4 other = ((global const real4*)sorted)[2 * j];
    const real3 d = other.xyz - own.s012;
    const real r2 = mad(d.x, d.x, mad(d.y, d.y, d.z * d.z));
    if (r2 >= reach2 || (mirrored && dot(d, plane.xyz) < plane.w)) continue;
    const real4 motion = ((global const real4*)sorted)[2 * j + 1];
    const real3 closing = own.s456 - motion.xyz;
    const real approach = mad(closing.x, d.x, mad(closing.y, d.y, closing.z * d.z));
    const real root = inverse_root(mad(reach2, (real)0.0001f, r2));
    const real fade = mad(-r2 * root, per_reach, (real)1);
    const real slope = fade * fade * fade * motion.w;

    const real excess = mirrored ? other.w + dot(d, lift.xyz) + lift.w : other.w;
    const real pressure = own.s3 + excess + viscosity * approach * root * root;
    sums.push -= d * (slope * (mirrored ? fmax(pressure, 0) : pressure));
    sums.compression = mad(slope, approach, sums.compression);
    sums.diffusion = mad(slope, excess - own.s3 - mad(d.x, hydrostatic.x, mad(d.y, hydrostatic.y, d.z * hydrostatic.z)),
                         sums.diffusion);
    sums.neighbours += 1;
  }
  return sums;
}

INLINE real3 reflect(real3 vector, real3 normal) {
  return vector - 2 * dot(vector, normal) * normal;
}

// Adds the images in the three nearest walls, and in their corners.
INLINE void add_images(Sums* sums, SubstepGrid grid, global const uint* starts, global const real8* sorted,
                       const Water* water, real8 own, const Walls* walls, global const Obstacle* obstacles) {
  const Surface none = {(real3)(0), (real3)(0), substep_reach(grid)};
  Surface near[3] = {none, none, none};
#pragma unroll
  for (int index = 0; index < SURFACES; ++index) {
    Surface surface = find_surface(index, own.s012, walls, obstacles);
#pragma unroll
    for (int rank = 0; rank < 3; ++rank) {
      if (!(surface.distance < near[rank].distance)) continue;
      const Surface further = near[rank];
      near[rank] = surface;
      surface = further;
    }
  }
  const int count =
      (near[0].distance < none.distance) + (near[1].distance < none.distance) + (near[2].distance < none.distance);

  for (int image = 1; image < 1 << count; ++image) {
    real8 mirrored = own;
    real3 gravity = walls->gravity.xyz;
    real4 plane = 0;
    real slant = 0;
#pragma unroll
    for (int rank = 0; rank < 3; ++rank) {
      if ((image >> rank & 1) == 0) continue;
      const real3 normal = near[rank].normal;
      slant = fmax(slant, fabs(dot(normal, plane.xyz)));
      mirrored.s012 -= 2 * (near[rank].distance + dot(mirrored.s012 - own.s012, normal)) * normal;
      mirrored.s456 -= 2 * dot(mirrored.s456 - near[rank].velocity, normal) * normal;
      gravity = reflect(gravity, normal);
      plane += (real4)(normal, near[rank].distance);
    }
    if (slant > 0.7f) continue;  // Walls that are nearly parallel make no corner.

    const real4 lift = (real4)(gravity - walls->gravity.xyz, dot(own.s012 - mirrored.s012, walls->gravity.xyz)) *
                       (water->rest_density / water->stiffness);
    Sums more = sum_water(grid, starts, sorted, water, mirrored, gravity, true, lift, plane);
#pragma unroll
    for (int rank = 2; rank >= 0; --rank) {
      if ((image >> rank & 1) != 0) more.push = reflect(more.push, near[rank].normal);
    }
    sums->push += more.push;
    sums->compression += more.compression;
    sums->diffusion += more.diffusion;
  }
}

kernel void move_water(uint2 range, SubstepGrid grid, global const uint* restrict starts, global uint* faults,
                       global real4* restrict extras, Walls walls, global const Obstacle* restrict obstacles,
                       Water water, global const real8* restrict sorted, global const real* sorted_excess,
                       global const uint* sorted_id, global real4* restrict position, global real4* restrict velocity,
                       global real* excess, global uint* id, real mass) {
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  const real8 own = sorted[i];
  Sums sums = sum_water(grid, starts, sorted, &water, own, walls.gravity.xyz, false, (real4)(0), (real4)(0));
  add_images(&sums, grid, starts, sorted, &water, own, &walls, obstacles);

  real3 v = own.s456 + water.dt * (walls.gravity.xyz + sums.push * (water.weight * water.stiffness * own.s7));
  real3 x = own.s012 + water.dt * v;
  const real travel2 = dot(v, v) * water.dt * water.dt;
  if (!(travel2 < substep_reach(grid) * substep_reach(grid) / 4)) raise_fault(faults, FAULT_TOO_FAST, sorted_id[i]);
  keep_clear(&x, &v, water.margin, &walls, obstacles);

  const real compression = water.dt * water.weight * sums.compression / own.s7;
  const real denser = sorted_excess[i] + compression + 2 * water.dt * water.diffusion * water.weight * sums.diffusion;
  position[i] = (real4)(x, mass);
  velocity[i] = (real4)(v, compression);
  excess[i] = denser;
  id[i] = sorted_id[i];
  extras[i] = (real4)(sums.neighbours - 1, denser / water.rest_density, 0, 0);
}

INLINE real8 tally_of(real4 position, real4 velocity, real4 extra) {
  const real speed2 = dot(velocity.xyz, velocity.xyz);
  return (real8)(position.w * speed2 / 2, extra.x, 0, 0, sqrt(speed2), extra.y, 0, 0);
}
