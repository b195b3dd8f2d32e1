// The surfaces of the box and of the OBSTACLES in it. sim/scene/obstacle.hpp has the same shapes on the host.

#define SHAPE_BOX 0
#define SHAPE_SPHERE 1
#define SHAPE_CYLINDER 2
#define SHAPE_FUNNEL 3

// The nearest piece of a wall.
typedef struct {
  real3 normal;  // Out of the wall.
  real3 velocity;
  real distance;  // Negative inside it.
} Surface;

// These give the outward normal, and in w the distance.

INLINE real4 from_offset(real3 offset, real3 otherwise) {
  const real distance = sqrt(dot(offset, offset));
  return (real4)(distance > 0 ? offset / distance : otherwise, distance);
}

INLINE real4 to_box(real3 p, real3 half_sides) {
  const real3 beyond = fabs(p) - half_sides;
  const real most = fmax(beyond.x, fmax(beyond.y, beyond.z));
  const real3 face = beyond.x == most ? (real3)(1, 0, 0) : beyond.y == most ? (real3)(0, 1, 0) : (real3)(0, 0, 1);
  const real4 nearest = most > 0 ? from_offset(fmax(beyond, (real3)(0)), face) : (real4)(face, most);
  return (real4)(copysign(nearest.xyz, p), nearest.w);
}

// In the plane of x, the distance from the axis, and z. A funnel is a slab with a conical hole, and has no outer edge.
INLINE real4 to_funnel(real3 p, real radius, real neck, real half_height) {
  const real3 lip = (real3)(neck, 0, -half_height);
  const real3 slope = (real3)(radius - neck, 0, 2 * half_height);
  const real3 across = normalize((real3)(-slope.z, 0, slope.x));
  const real in_hole = dot(p - lip, across);
  const real outside = fabs(p.z) - half_height;
  const real3 face = (real3)(0, 0, copysign((real)1, p.z));
  if (in_hole <= 0 && outside <= 0) return in_hole > outside ? (real4)(across, in_hole) : (real4)(face, outside);
  if (outside > 0 && p.x >= (p.z > 0 ? radius : neck)) return (real4)(face, outside);
  return from_offset(p - lip - slope * clamp(dot(p - lip, slope) / dot(slope, slope), (real)0, (real)1), across);
}

INLINE real4 to_shape(real3 p, real4 size) {
  if (size.w == SHAPE_BOX) return to_box(p, size.xyz);
  if (size.w == SHAPE_SPHERE) return from_offset(p, (real3)(0, 0, 1)) - (real4)(0, 0, 0, size.x);
  const real4 outward = from_offset((real3)(p.xy, 0), (real3)(1, 0, 0));
  const real3 flat = (real3)(outward.w, 0, p.z);
  const real4 nearest = size.w == SHAPE_FUNNEL ? to_funnel(flat, size.x, size.y, size.z)
                                               : to_box(flat, (real3)(size.x, INFINITY, size.z));
  return (real4)(nearest.x * outward.xy, nearest.zw);
}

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
  const real3 offset = point - walls->motion[index - 3].centre.xyz;
  const real4 nearest = to_shape((real3)(dot(offset, axes[0].xyz), dot(offset, axes[1].xyz), dot(offset, axes[2].xyz)),
                                 obstacles[index - 3].size);
  surface.normal = nearest.x * axes[0].xyz + nearest.y * axes[1].xyz + nearest.z * axes[2].xyz;
  surface.velocity = walls->motion[index - 3].velocity.xyz;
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
