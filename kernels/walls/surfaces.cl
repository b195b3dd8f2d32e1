// The surfaces of the box and of the OBSTACLES in it. SPINNING has a bit set for each obstacle that spins.

// The nearest piece of a wall.
typedef struct {
  real3 normal;  // Out of the wall.
  real3 velocity;
  real distance;  // Negative inside it.
} Surface;

// Surfaces 0 to 2 are the box's nearer face along each axis, and the obstacles follow.
#define SURFACES (3 + OBSTACLES)

INLINE Surface find_surface(int index, real3 point, const Walls* walls, global const Obstacle* obstacles) {
  Surface surface;
  if (index < 3) {
    const real3 axis = (real3)(index == 0, index == 1, index == 2);
    const real3 above = point - walls->low.xyz;
    const real3 below = walls->high.xyz - point;
    const real from_low = index == 0 ? above.x : index == 1 ? above.y : above.z;
    const real from_high = index == 0 ? below.x : index == 1 ? below.y : below.z;
    surface.normal = from_low < from_high ? axis : -axis;
    surface.velocity = 0;
    surface.distance = fmin(from_low, from_high);
    return surface;
  }
  global const real4* axes = obstacles[index - 3].axes;
  const ObstacleMotion motion = walls->motion[index - 3];
  const bool spins = SPINNING >> (index - 3) & 1;
  const real4 spun =
      spins ? (real4)(normalize(obstacles[index - 3].spin.xyz) * motion.velocity.w, motion.centre.w) : (real4)(0);
  const real3 from_centre = point - motion.centre.xyz;
  const real3 offset = spins ? turned_back(spun, from_centre) : from_centre;
  const real3 own = (real3)(dot(offset, axes[0].xyz), dot(offset, axes[1].xyz), dot(offset, axes[2].xyz));
  const real4 nearest = to_obstacle(own, obstacles, index - 3);
  surface.normal = nearest.x * axes[0].xyz + nearest.y * axes[1].xyz + nearest.z * axes[2].xyz;
  surface.velocity = motion.velocity.xyz;
  if (spins) {
    surface.normal = turned(spun, surface.normal);
    surface.velocity += cross(obstacles[index - 3].spin.xyz, from_centre);
  }
  surface.distance = nearest.w;
  return surface;
}

// The last defence: moves a particle that is within `margin` of a wall back out, and stops its approach. The box has
// the last word.
INLINE void keep_clear(real3* point, real3* velocity, real margin, const Walls* walls,
                       global const Obstacle* obstacles) {
#pragma unroll
  for (int index = SURFACES - 1; index >= 0; --index) {
    const Surface surface = find_surface(index, *point, walls, obstacles);
    if (!(surface.distance < margin)) continue;
    *point += (margin - surface.distance) * surface.normal;
    *velocity -= fmin(dot(*velocity - surface.velocity, surface.normal), 0) * surface.normal;
  }
}
