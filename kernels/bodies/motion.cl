// The steps of bodies. `motions` holds their motions while a step works on them, and the state gets them at its end.
// The liquid's impulses come in PARTS parts for each body. Each kernel here is one work-group.

// `kept` is the state, which has only the free bodies. One goes home when the state is new, or when the scene has been
// edited to put it elsewhere.
kernel void load_bodies(BodyWorld world, global const Inertia* inertias, global Body* kept, global Body* bodies) {
  FOR_EACH_ITEM(body, (int)world.count.x) {
    if (!is_free(inertias, body)) continue;
    const Body fresh = {
        (real4)(inertias[body].home.xyz, 0), inertias[body].home_turn, {(real4)(0), (real4)(0)}, inertias[body].home};
    if (any(kept[body].home != fresh.home)) kept[body] = fresh;
    bodies[body] = kept[body];
  }
}

kernel void place_bodies(BodyWorld world, Placings placings, uint first, global const Obstacle* obstacles,
                         global const Inertia* inertias, global Body* bodies, global Motion* motions,
                         global real4* grips) {
  FOR_EACH_ITEM(k, min(PLACED_AT_ONCE, (int)world.count.x - (int)first)) {
    const int body = first + k;
    const Placing placing = placings.bodies[k];
    if (is_free(inertias, body)) {
      grips[body] = placing.centre;
      continue;
    }
    const Motion motion = {placing.velocity, (real4)(obstacles[body].spin.xyz, 0)};
    bodies[body].centre = placing.centre;
    bodies[body].turn = placing.turn;
    bodies[body].motion = motions[body] = motion;
  }
}

INLINE Motion whole_impulse(global const Motion* impulse_parts, int body, real unit) {
  Motion sum = {(real4)(0), (real4)(0)};
  for (int part = 0; part < PARTS; ++part) sum = plus(sum, impulse_parts[body * PARTS + part], unit);
  return sum;
}

// The mouse closes this share of its distance in a step, and lets this share of the spin last.
#define GRIP_GAIN 0.25f
#define GRIPPED_SPIN 0.8f

// Before the pressure is solved: gravity, the first guess at the pressure, the mouse and the contacts.
kernel void push_bodies(BodyWorld world, global const Body* bodies, global const Inertia* inertias,
                        global const real4* grips, global const Motion* impulse_parts, global Motion* guessed,
                        global Motion* motions, global Contact* contacts, global const uint* contact_count) {
  local int changes[CHANGE_WORDS * MOST_BODIES];
  FOR_EACH_ITEM(body, (int)world.count.x) {
    if (!is_free(inertias, body)) continue;
    guessed[body] = whole_impulse(impulse_parts, body, world.cell_mass);
    Motion motion = plus(bodies[body].motion, answer_to(guessed[body], bodies[body].turn, inertias + body), 1);
    motion.linear.xyz += world.dt * world.gravity.xyz;
    if (grips[body].w > 0) {
      const real3 held = bodies[body].centre.xyz - turned(bodies[body].turn, inertias[body].offset.xyz);
      const real4 way = from_offset(grips[body].xyz - held, (real3)(0));
      motion.linear.xyz = way.xyz * fmin(GRIP_GAIN * way.w / world.dt, grips[body].w);
      motion.angular *= GRIPPED_SPIN;
    }
    motions[body] = motion;
  }
  solve_contacts(&world, bodies, inertias, motions, contacts, *contact_count, changes);
}

// In each iteration of the solve. A body that the mouse holds does not give way.
kernel void answer_impulses(BodyWorld world, global const Body* bodies, global const Inertia* inertias,
                            global const real4* grips, global const Motion* impulse_parts, global Motion* answers,
                            global real* body_curvature) {
  local real2 room[GROUP + 16];
  real work = 0;
  FOR_EACH_ITEM(body, (int)world.count.x) {
    if (!is_free(inertias, body)) continue;
    const Motion impulse = whole_impulse(impulse_parts, body, grips[body].w > 0 ? 0 : world.cell_mass);
    answers[body] = answer_to(impulse, bodies[body].turn, inertias + body);
    work += work_of(impulse, answers[body]) / world.cell_mass;
  }
  work = sum_over_group((real2)(work, 0), room).x;
  if (get_local_id(0) == 0) *body_curvature = work;
}

// After the solve: the rest of the pressure, and the contacts again.
kernel void settle_bodies(BodyWorld world, global const Body* bodies, global const Inertia* inertias,
                          global const real4* grips, global const Motion* impulse_parts, global const Motion* guessed,
                          global Motion* motions, global Contact* contacts, global const uint* contact_count) {
  local int changes[CHANGE_WORDS * MOST_BODIES];
  FOR_EACH_ITEM(body, (int)world.count.x) {
    if (!is_free(inertias, body) || grips[body].w > 0) continue;
    const Motion rest = plus(whole_impulse(impulse_parts, body, world.cell_mass), guessed[body], -1);
    motions[body] = plus(motions[body], answer_to(rest, bodies[body].turn, inertias + body), 1);
  }
  solve_contacts(&world, bodies, inertias, motions, contacts, *contact_count, changes);
}

// The gyroscopic torque is left out, since an explicit step of it makes energy.
kernel void move_bodies(BodyWorld world, global const Inertia* inertias, global Body* bodies, global Body* kept,
                        global const Motion* motions, global uint* contact_count, global const uint* faults) {
  if (get_local_id(0) == 0) *contact_count = 0;
  FOR_EACH_ITEM(body, halted(faults) ? 0 : (int)world.count.x) {
    if (!is_free(inertias, body)) continue;
    const real4 turn = bodies[body].turn;
    const real3 half_angle = motions[body].angular.xyz * (world.dt / 2);
    bodies[body].motion = motions[body];
    bodies[body].centre.xyz += world.dt * motions[body].linear.xyz;
    bodies[body].turn =
        normalize(turn + (real4)(turn.w * half_angle + cross(half_angle, turn.xyz), -dot(half_angle, turn.xyz)));
    kept[body] = bodies[body];
  }
}

// For the host: each body, with the liquid's force on it in place of its home.
kernel void report_bodies(BodyWorld world, global const Body* bodies, global const Motion* impulse_parts,
                          global Body* report) {
  FOR_EACH_ITEM(body, (int)world.count.x) {
    Body reported = bodies[body];
    reported.home = whole_impulse(impulse_parts, body, world.cell_mass / world.dt).linear;
    report[body] = reported;
  }
}
