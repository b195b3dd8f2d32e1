// Where bodies are. Their count is an argument, so that one build of the kernels serves every scene.

#define BODY_ARGUMENTS global const Obstacle *obstacles, global const Body *bodies, global const Inertia *inertias
#define BODY_VALUES obstacles, bodies, inertias

INLINE bool is_free(global const Inertia* inertias, int body) {
  return inertias[body].offset.w > 0;
}

INLINE real3 velocity_at(real3 from_centre, Motion motion) {
  return motion.linear.xyz + cross(motion.angular.xyz, from_centre);
}

// The outward normal of the nearest surface, and in w the distance to it.
INLINE real4 to_body(real3 point, int body, BODY_ARGUMENTS) {
  const real4 turn = bodies[body].turn;
  const real3 own = turned_back(turn, point - bodies[body].centre.xyz) + inertias[body].offset.xyz;
  const real4 nearest = to_obstacle(own, obstacles, body);
  return (real4)(turned(turn, nearest.xyz), nearest.w);
}

// The change of motion that an impulse makes.
INLINE Motion answer_to(Motion impulse, real4 turn, global const Inertia* inertia) {
  const real3 own = turned_back(turn, impulse.angular.xyz);
  const real3 spin =
      own.x * inertia->inverse[0].xyz + own.y * inertia->inverse[1].xyz + own.z * inertia->inverse[2].xyz;
  const Motion change = {impulse.linear * inertia->offset.w, (real4)(turned(turn, spin), 0)};
  return change;
}

INLINE Motion plus(Motion one, Motion other, real times) {
  const Motion sum = {one.linear + times * other.linear, one.angular + times * other.angular};
  return sum;
}

INLINE real work_of(Motion impulse, Motion motion) {
  return dot(impulse.linear, motion.linear) + dot(impulse.angular, motion.angular);
}
