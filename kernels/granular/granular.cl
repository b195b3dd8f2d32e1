// Spheres in contact. docs/solvers.md gives the equations.
//
// With SLOTS above 0, contacts are Hertz-Mindlin, and a grain has that many slots to remember them in. Otherwise they
// are linear, with no memory and no spin.

// A sorted grain is its position and radius, its velocity and mass, and its spin and id. `per_mass` gives the
// radius cubed.
kernel void sort_grains(uint2 range, SORTING_ARGUMENTS, global const real4* position, global const real4* velocity,
                        global const real4* spin, global const uint* id, global real4* sorted_position,
                        global real8* sorted_motion, real per_mass) {
  TAKE_PARTICLE(i, place, range, id[i]);
  sorted_position[place] = (real4)(position[i].xyz, cbrt(position[i].w * per_mass));
  sorted_motion[place] = (real8)(velocity[i].xyz, position[i].w, spin[i].xyz, real_holding(id[i]));
}

// From this grain's side. The other may be a wall, which is rigid, endless and of endless mass.
typedef struct {
  real3 normal;    // Towards this grain.
  real3 velocity;  // Of this grain's surface over the other's.
  real3 spin;      // Of this grain, less the other's.
  real overlap;
  real radius;  // Reduced, as is the mass.
  real mass;
  real rigidity;  // 1 between grains, and 2 against a wall.
} Contact;

typedef struct {
  real3 force;
  real3 torque;
  real contacts;
  real deepest;
  real squeeze;  // The sum of the normal forces.
} Load;

// The first step of an impact stands for all of it so far, which may be half a step or one and a half. Without this the
// restitution would depend on where in a step the grains met.
INLINE real onset(real overlap, real closing) {
  if (!(overlap < closing)) return 1;
  const real share = overlap / closing + 0.5f;
  return SLOTS > 0 ? 0.8f * share * sqrt(sqrt(share * closing / overlap)) : share;
}

#if SLOTS > 0

INLINE void press(Load* load, Contact contact, real own_radius, real8* springs, const Granular* grains) {
  const real patch = sqrt(contact.radius * contact.overlap) * contact.rigidity;
  const real normal_stiffness = 2 * grains->stiffness * patch;
  const real shear_stiffness = 8 * grains->shear * patch;
  const real parting = dot(contact.velocity, contact.normal);
  const real impedance = sqrt(normal_stiffness * contact.mass);  // Each of the three dashpots is a multiple of it.
  const real dashpot = grains->damping * impedance * onset(contact.overlap, -parting * grains->dt);
  const real push = fmax((real)2 / 3 * normal_stiffness * contact.overlap - dashpot * parting, 0);

  // The spring turns with the contact, and gives way at Coulomb's limit.
  const real3 slip = contact.velocity - parting * contact.normal;
  real3 spring = springs->s012;
  spring += grains->dt * slip - dot(spring, contact.normal) * contact.normal;
  real3 shear = -shear_stiffness * spring - grains->shear_damping * impedance * slip;
  const real limit = grains->friction * push;
  if (dot(shear, shear) > fmax(limit * limit, REAL_MIN)) {
    shear *= limit * inverse_root(dot(shear, shear));
    spring = shear * (-1 / shear_stiffness);
  }
  load->force += push * contact.normal + shear;
  load->squeeze += push;
  load->torque += own_radius * cross(shear, contact.normal);

  // So does a second one, against rolling, which holds its torque: model C of Ai et al. (2011).
  const real arm = grains->rolling * contact.radius;
  const real rolling_stiffness = 1.5f * normal_stiffness * arm * arm;
  real3 wound = springs->s456 - rolling_stiffness * grains->dt * contact.spin;
  real3 torque = wound - 0.3f * sqrt((real)1.5f) * contact.radius * arm * impedance * contact.spin;
  if (dot(torque, torque) > fmax(arm * push * arm * push, REAL_MIN)) {
    torque *= arm * push * inverse_root(dot(torque, torque));
    wound = torque;
  }
  load->torque += torque;
  *springs = (real8)(spring, 0, wound, 0);
}

#else

INLINE void press(Load* load, Contact contact, real own_radius, real8* springs, const Granular* grains) {
  const real parting = dot(contact.velocity, contact.normal);
  const real dashpot = grains->damping * onset(contact.overlap, -parting * grains->dt);
  const real push = contact.mass * fmax(grains->stiffness * contact.overlap - dashpot * parting, 0);
  const real3 slip = contact.velocity - parting * contact.normal;
  const real drag = fmin(contact.mass / (8 * grains->dt), grains->friction * push * rsqrt(dot(slip, slip) + REAL_MIN));
  load->force += push * contact.normal - drag * slip;
  load->squeeze += push;
}

#endif

// Returns false if there is no slot for it.
INLINE bool touch(Load* load, Contact contact, real own_radius, uint partner, Memory* memory, const Granular* grains) {
  load->contacts += 1;
  load->deepest = fmax(load->deepest, contact.overlap);
  real8 springs = 0;
#if SLOTS > 0
  int slot = find_slot(memory, partner);
  if (slot >= 0) {
    springs = memory->springs[slot];
  } else {
    if (memory->free == 0) return false;
    slot = take_lowest_slot(&memory->free);
    memory->partners[slot] = partner;
  }
  memory->untouched &= ~((Slots)1 << slot);
  press(load, contact, own_radius, &springs, grains);
  memory->springs[slot] = springs;
#else
  press(load, contact, own_radius, &springs, grains);
#endif
  return true;
}

kernel void move_grains(uint2 range, SubstepGrid grid, global const uint* restrict starts, global uint* faults,
                        global real4* restrict extras, Walls walls, global const Obstacle* restrict obstacles,
                        Granular grains, global const real4* restrict sorted_position,
                        global const real8* restrict sorted_motion, global real4* restrict position,
                        global real4* restrict velocity, global real4* restrict spin, global uint* restrict id,
                        global uint* partners, global real8* springs) {
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
#ifdef ABSENT_PARTICLES
  if (i >= starts[(uint)grid.cells.x * (uint)grid.cells.y * (uint)grid.cells.z]) {
    position[i] = velocity[i] = spin[i] = extras[i] = 0;
    return;
  }
#endif
  const real4 here = sorted_position[i];
  const real8 own = sorted_motion[i];
  const uint own_id = number_held(own.s7);
  Memory memory;
#if SLOTS > 0
  ask_for_memory(&memory, partners, springs, own_id);
#endif
  uint listed[MOST_TOUCHING];
  const uint found = list_touching(listed, i, grid, starts, sorted_position);
  if (found > MOST_TOUCHING) raise_fault(faults, FAULT_CONTACTS, own_id);
#if SLOTS > 0
  read_partners(&memory);  // Only now, since the search needs the registers.
#endif

  Load load = {(real3)(0), (real3)(0), 0, 0, 0};
  bool remembered = true;
  for (uint k = 0; k < min(found, (uint)MOST_TOUCHING); ++k) {
    const uint j = listed[k];
    const real4 there = sorted_position[j];
    const real8 other = sorted_motion[j];
    const real4 apart = from_offset(here.xyz - there.xyz, (real3)(i < j ? -1 : 1, 0, 0));
    const Contact contact = {apart.xyz,
                             own.s012 - other.s012 + cross(apart.xyz, here.w * own.s456 + there.w * other.s456),
                             own.s456 - other.s456,
                             fmax(here.w + there.w - apart.w, 1e-7f * grains.smallest),
                             here.w * there.w / (here.w + there.w),
                             own.s3 * (other.s3 / (own.s3 + other.s3)),
                             1};
    remembered &= touch(&load, contact, here.w, number_held(other.s7) + 1, &memory, &grains);
  }

  bool near_wall = false;  // A grain moves less than its radius in a step.
  uint walls_touched = 0;
#pragma unroll
  for (int index = 0; index < SURFACES; ++index) {
    const real distance = find_surface(index, here.xyz, &walls, obstacles).distance;
    near_wall |= !(distance > 2 * here.w);
    walls_touched |= (uint)(distance < here.w) << index;
  }
  for (; walls_touched != 0; walls_touched &= walls_touched - 1) {
    const int index = 31 - (int)clz(walls_touched & -walls_touched);
    const Surface wall = find_surface(index, here.xyz, &walls, obstacles);
    const Contact contact = {wall.normal,
                             own.s012 - wall.velocity + cross(wall.normal, here.w * own.s456),
                             own.s456,
                             here.w - wall.distance,
                             here.w,
                             own.s3,
                             2};
    remembered &= touch(&load, contact, here.w, ~(uint)index, &memory, &grains);
  }
#if SLOTS > 0
  while (memory.untouched != 0) memory.partners[take_lowest_slot(&memory.untouched)] = 0;
#endif

  real3 v = own.s012 + grains.dt * (walls.gravity.xyz + load.force / own.s3);
  real3 x = here.xyz + grains.dt * v;
  const real travel2 = dot(v, v) * grains.dt * grains.dt;
  if (!(travel2 < grains.smallest * grains.smallest)) raise_fault(faults, FAULT_TOO_FAST, own_id);
  if (!remembered) raise_fault(faults, FAULT_CONTACTS, own_id);
  if (near_wall) keep_clear(&x, &v, here.w / 8, &walls, obstacles);

  position[i] = (real4)(x, own.s3);
  velocity[i] = (real4)(v, 0);
  spin[i] = (real4)(own.s456 + load.torque * (grains.dt / (0.4f * own.s3 * here.w * here.w)), 0);
  id[i] = own_id;
  extras[i] = (real4)(load.contacts, load.deepest / (2 * here.w), load.squeeze / (4 * M_PI_F * here.w * here.w), 0);
}

INLINE real8 tally_of(real4 position, real4 velocity, real4 extra) {
  if (position.w == 0) return 0;
  const real speed2 = dot(velocity.xyz, velocity.xyz);
  return (real8)(position.w * speed2 / 2, extra.x, 0, 0, sqrt(speed2), extra.y, 0, 0);
}
