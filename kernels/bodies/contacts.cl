// Contacts of free bodies with the tank and with other obstacles. They have friction, and do not bounce.
//
// A contact is found a little before it is made, and then allows only the speed that closes its gap in one step. All
// are solved at once, each with its share of a body's mass (Tonge et al. 2012). The changes of motion are summed as
// whole numbers, so the order of the contacts does not matter.

#define CONTACT_ITERATIONS 24
// The share of an overlap that a step undoes, and the most that it undoes, in cells.
#define SEPARATION_GAIN 0.2f
#define LONGEST_SEPARATION 0.1f
#define MOTION_UNIT 0x1p20f  // A cell in each step.

// Keeps the nearest few.
INLINE void consider(Contact* kept, real3 point, real4 normal, int body, int other) {
  Contact contact = {(real4)(point, 0), normal, (real4)(0), (real4)(0), (real4)(body, other, 0, 0)};
  for (int slot = 0; slot < CONTACTS_PER_POINT; ++slot) {
    if (contact.normal.w >= kept[slot].normal.w) continue;
    const Contact farther = kept[slot];
    kept[slot] = contact;
    contact = farther;
  }
}

INLINE real top_speed_of(global const Body* body, global const Inertia* inertia) {
  return length(body->motion.linear.xyz) + length(body->motion.angular.xyz) * inertia->reach.x;
}

// A work-item for each point of each body. `contact_count` starts at 0.
kernel void find_contacts(BodyWorld world, BODY_ARGUMENTS, global Contact* contacts, global uint* contact_count) {
  const int body = get_global_id(0) / CONTACT_POINTS;
  const int index = get_global_id(0) % CONTACT_POINTS;
  if (body >= world.count.x || !is_free(inertias, body) || index >= inertias[body].reach.y) return;
  const real4 ball = inertias[body].points[index];
  const real3 centre = bodies[body].centre.xyz + turned(bodies[body].turn, ball.xyz);
  const real margin = world.cell + 2 * world.dt * top_speed_of(bodies + body, inertias + body);

  Contact kept[CONTACTS_PER_POINT];
  for (int slot = 0; slot < CONTACTS_PER_POINT; ++slot) kept[slot].normal.w = margin;
  for (int side = 0; side < 6; ++side) {
    const real3 normal = (side & 1 ? -1 : 1) * (real3)(side / 2 == 0, side / 2 == 1, side / 2 == 2);
    const real gap = dot(centre - (side & 1 ? world.high : world.low).xyz, normal) - ball.w;
    consider(kept, centre - ball.w * normal, (real4)(normal, gap), body, -1);
  }
  for (int other = 0; other < world.count.x; ++other) {
    if (other == body || distance(centre, bodies[other].centre.xyz) > inertias[other].reach.x + ball.w + margin)
      continue;
    const real4 nearest = to_body(centre, other, BODY_VALUES);
    consider(kept, centre - ball.w * nearest.xyz, (real4)(nearest.xyz, nearest.w - ball.w), body, other);
  }
  for (int slot = 0; slot < CONTACTS_PER_POINT && kept[slot].normal.w < margin; ++slot) {
    contacts[atomic_inc(contact_count)] = kept[slot];
  }
}

// For each body, six whole numbers have what the contacts have added to its motion. Then come how many contacts act on
// it, and the sum of the normals of those with something that does not give way, in units of SUPPORT_UNIT.
#define CHANGE_WORDS 10
#define ACTING_WORD 6
#define SUPPORT_WORD 7
#define SUPPORT_UNIT 1024

typedef struct {
  real unit;  // Of speed.
  global const Body* bodies;
  global const Inertia* inertias;
  global const Motion* motions;
  local int* changes;
} ContactSolve;

INLINE Motion motion_so_far(ContactSolve solve, int body) {
  local const int* words = solve.changes + CHANGE_WORDS * body;
  const Motion change = {(real4)(words[0], words[1], words[2], 0),
                         (real4)(words[3], words[4], words[5], 0) / solve.inertias[body].reach.x};
  return plus(solve.motions[body], change, solve.unit);
}

INLINE Motion answer_at(ContactSolve solve, int body, real3 point, real3 impulse) {
  const Motion applied = {(real4)(impulse, 0), (real4)(cross(point - solve.bodies[body].centre.xyz, impulse), 0)};
  return answer_to(applied, solve.bodies[body].turn, solve.inertias + body);
}

INLINE void apply_impulse(ContactSolve solve, int body, real3 point, real3 impulse) {
  if (body < 0 || !is_free(solve.inertias, body)) return;
  const Motion change = answer_at(solve, body, point, impulse);
  const int3 linear = convert_int3_sat_rte(change.linear.xyz / solve.unit);
  const int3 angular = convert_int3_sat_rte(change.angular.xyz * (solve.inertias[body].reach.x / solve.unit));
  const int words[6] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
  for (int word = 0; word < 6; ++word) atomic_add(solve.changes + CHANGE_WORDS * body + word, words[word]);
}

// The speed along `direction` that a unit impulse gives the point, with the body's mass shared among its contacts.
INLINE real mobility(ContactSolve solve, int body, real3 point, real3 direction) {
  if (body < 0 || !is_free(solve.inertias, body)) return 0;
  const real3 velocity = velocity_at(point - solve.bodies[body].centre.xyz, answer_at(solve, body, point, direction));
  return dot(velocity, direction) * max(solve.changes[CHANGE_WORDS * body + ACTING_WORD], 1);
}

// The share of a contact's impulse, along `pushed`, that `body` feels. A light one that a heavy one presses against a
// wall would take hundreds of iterations to pass the load on, and be crushed into the wall meanwhile. It acts as if it
// were the heavier, and the wall is understood to bear the rest.
INLINE real felt_share(ContactSolve solve, int body, int other, real3 pushed) {
  if (body < 0 || other < 0 || !is_free(solve.inertias, body) || !is_free(solve.inertias, other)) return 1;
  local const int* support = solve.changes + CHANGE_WORDS * body + SUPPORT_WORD;
  const bool pinned = dot((real3)(support[0], support[1], support[2]), pushed) < -0.3f * SUPPORT_UNIT;
  return pinned ? fmin(solve.inertias[other].offset.w / solve.inertias[body].offset.w, (real)1) : 1;
}

INLINE void count_acting(ContactSolve solve, Contact contact) {
  const int2 pair = convert_int2(contact.pair.xy);
  atomic_inc(solve.changes + CHANGE_WORDS * pair.x + ACTING_WORD);
  if (pair.y >= 0 && is_free(solve.inertias, pair.y)) {
    atomic_inc(solve.changes + CHANGE_WORDS * pair.y + ACTING_WORD);
    return;
  }
  local int* support = solve.changes + CHANGE_WORDS * pair.x + SUPPORT_WORD;
  const int3 normal = convert_int3_sat(SUPPORT_UNIT * contact.normal.xyz);
  atomic_add(support, normal.x);
  atomic_add(support + 1, normal.y);
  atomic_add(support + 2, normal.z);
}

// The velocity at which the first body's point would have to change, to stop on the other's surface.
INLINE real3 unwanted_velocity(ContactSolve solve, const BodyWorld* world, Contact contact) {
  const int2 pair = convert_int2(contact.pair.xy);
  real3 velocity = velocity_at(contact.point.xyz - solve.bodies[pair.x].centre.xyz, motion_so_far(solve, pair.x));
  if (pair.y >= 0) {
    velocity -= velocity_at(contact.point.xyz - solve.bodies[pair.y].centre.xyz, motion_so_far(solve, pair.y));
  }
  const real gap = contact.normal.w;
  const real allowed = gap > 0 ? gap : fmax(SEPARATION_GAIN * gap, -LONGEST_SEPARATION * world->cell);
  return velocity + contact.normal.xyz * (allowed / world->dt);
}

INLINE real3 next_impulse(ContactSolve solve, const BodyWorld* world, Contact contact) {
  const real2 felt = contact.pair.zw;
  const int2 pair = convert_int2(contact.pair.xy);
  const real3 point = contact.point.xyz;
  const real3 normal = contact.normal.xyz;
  const real3 unwanted = unwanted_velocity(solve, world, contact);
  const real pushed = dot(contact.impulse.xyz, normal);
  const real give = felt.x * mobility(solve, pair.x, point, normal) + felt.y * mobility(solve, pair.y, point, normal);
  const real push = fmax(pushed - dot(unwanted, normal) / give, (real)0);

  const real4 slip = from_offset(unwanted - dot(unwanted, normal) * normal, normal);
  const real slide =
      felt.x * mobility(solve, pair.x, point, slip.xyz) + felt.y * mobility(solve, pair.y, point, slip.xyz);
  const real4 rub = from_offset(contact.impulse.xyz - pushed * normal - slip.xyz * (slip.w / slide), normal);
  return push * normal + fmin(rub.w, world->friction * push) * rub.xyz;
}

// By a whole work-group. It goes on from the impulses that the contacts have, which `motions` must already include.
INLINE void solve_contacts(const BodyWorld* world, global const Body* bodies, global const Inertia* inertias,
                           global Motion* motions, global Contact* contacts, int count, local int* changes) {
  const int body_count = world->count.x;
  const ContactSolve solve = {world->cell / (world->dt * MOTION_UNIT), bodies, inertias, motions, changes};
  FOR_EACH_ITEM(word, CHANGE_WORDS * body_count) changes[word] = 0;
  for (int iteration = 0; iteration < (count > 0 ? CONTACT_ITERATIONS : 0); ++iteration) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_ITEM(k, count) {
      const Contact contact = contacts[k];
      const bool acts = dot(contact.impulse.xyz, contact.normal.xyz) > 0 ||
                        dot(unwanted_velocity(solve, world, contact), contact.normal.xyz) < 0;
      contacts[k].impulse.w = acts;
      if (acts) count_acting(solve, contact);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ITEM(k, count) {
      Contact contact = contacts[k];
      if (contact.impulse.w == 0) continue;
      contact.pair.z = felt_share(solve, contact.pair.x, contact.pair.y, contact.normal.xyz);
      contact.pair.w = felt_share(solve, contact.pair.y, contact.pair.x, -contact.normal.xyz);
      contacts[k].pair = contact.pair;
      contacts[k].next = (real4)(next_impulse(solve, world, contact), 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ITEM(k, count) {
      const Contact contact = contacts[k];
      if (contact.impulse.w == 0) continue;
      apply_impulse(solve, contact.pair.x, contact.point.xyz,
                    contact.pair.z * (contact.next.xyz - contact.impulse.xyz));
      apply_impulse(solve, contact.pair.y, contact.point.xyz,
                    contact.pair.w * (contact.impulse.xyz - contact.next.xyz));
      contacts[k].impulse = contact.next;
    }
    FOR_EACH_ITEM(word, CHANGE_WORDS * body_count) {
      if (word % CHANGE_WORDS >= ACTING_WORD) changes[word] = 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_EACH_ITEM(body, body_count) motions[body] = motion_so_far(solve, body);
}
