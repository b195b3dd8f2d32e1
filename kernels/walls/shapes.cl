// The shapes of obstacles, in their own axes. sim/scene/obstacle.hpp has the same on the host.

#define SHAPE_BOX 0
#define SHAPE_SPHERE 1
#define SHAPE_CYLINDER 2
#define SHAPE_FUNNEL 3
#define SHAPE_MESH 4

// By a unit quaternion, whose real part is in w.
INLINE real3 turned(real4 turn, real3 vector) {
  return vector + 2 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

INLINE real3 turned_back(real4 turn, real3 vector) {
  return turned((real4)(-turn.xyz, turn.w), vector);
}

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

// A mesh is a lattice of distances, as sim/scene/distance_field.hpp describes.
INLINE real4 to_mesh(real3 p, global const Obstacle* obstacles, int index) {
  const real4 lattice = obstacles[index].lattice;
  const real3 reach = (lattice.xyz - 1) * (lattice.w / 2);
  const real3 inside = fmin(fmax(p, -reach), reach);
  const real3 place = (inside + reach) / lattice.w;
  const real3 lowest = fmin(floor(place), lattice.xyz - 2);
  const real3 share = place - lowest;
  const int row = lattice.x;
  const int plane = row * (int)lattice.y;
  global const real* samples = (global const real*)obstacles + (size_t)obstacles[index].spin.w * SAMPLE_BLOCK +
                               (int)lowest.x + row * (int)lowest.y + plane * (int)lowest.z;
  const real4 low = (real4)(samples[0], samples[row], samples[plane], samples[plane + row]);
  const real4 high = (real4)(samples[1], samples[row + 1], samples[plane + 1], samples[plane + row + 1]);
  const real4 rows = mix(low, high, share.x);
  const real2 planes = mix(rows.even, rows.odd, share.y);
  const real2 along_x = mix((high - low).even, (high - low).odd, share.y);
  const real3 slope =
      (real3)(mix(along_x.x, along_x.y, share.z), mix(rows.y - rows.x, rows.w - rows.z, share.z), planes.y - planes.x);
  const real4 nearest = (real4)(from_offset(slope, (real3)(0, 0, 1)).xyz, mix(planes.x, planes.y, share.z));
  const real4 beyond = from_offset(p - inside, nearest.xyz);
  return beyond.w > 0 ? (real4)(beyond.xyz, sqrt(beyond.w * beyond.w + nearest.w * nearest.w)) : nearest;
}

// MESHES says whether any obstacle is one.
INLINE real4 to_obstacle(real3 p, global const Obstacle* obstacles, int index) {
  const real4 size = obstacles[index].size;
  return MESHES && size.w == SHAPE_MESH ? to_mesh(p, obstacles, index) : to_shape(p, size);
}
