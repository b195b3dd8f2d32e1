// The floor, the box and the obstacles, met by rays. A ray's length is free, and distances are in multiples of it.

uniform int box_kind;  // None, periodic, or a tank.
uniform vec3 box_low;
uniform vec3 box_high;
uniform int obstacles;
uniform int shapes;                 // A bit for each that the scene has, so that the code for the others is left out.
uniform mat4 packed_obstacles[48];  // Four vectors each, to stay within the 1,024 numbers that OpenGL 3.3 promises.
uniform sampler3D fields;

const int box_shape = 0;
const int sphere_shape = 1;
const int cylinder_shape = 2;
const int funnel_shape = 3;
const int mesh_shape = 4;
const float never = 1e9;

const int nothing = -3;
const int a_ball = -2;
const int ground = -1;

struct Hit {
  float distance;
  vec3 normal;
  int what;  // One of the three above, or an obstacle's index.
};

// The part of a ray inside a convex shape. It is empty if it leaves before it enters.
struct Span {
  float enter;
  float leave;
  vec3 normal;  // Where it enters.
};

// As in render/picture.hpp.
struct Obstacle {
  int shape;
  vec3 centre;
  mat3 axes;
  vec3 size;
  int colour;
  float first_layer;
  float spacing;  // Of a mesh's samples, in radii.
};

Obstacle obstacle_at(int index) {
  mat4 m = packed_obstacles[index];
  return Obstacle(int(m[3].x), m[2].xyz, mat3(m[0].xyz, m[1].xyz, cross(m[0].xyz, m[1].xyz)),
                  vec3(m[0].w, m[1].w, m[2].w), int(m[3].y), m[3].z, m[3].w);
}

bool is(Obstacle obstacle, int shape) {
  return (shapes >> shape & 1) != 0 && (shapes == 1 << shape || obstacle.shape == shape);
}

// From a point in its own axes. It stays just within the outermost samples, since another field lies beyond them.
float distance_to_mesh(Obstacle mesh, vec3 own) {
  vec3 inside = clamp(own, 0.05 * mesh.spacing - mesh.size, mesh.size - 0.05 * mesh.spacing);
  vec3 place = (inside + mesh.size) / mesh.spacing + vec3(0.5, 0.5, 0.5 + mesh.first_layer);
  return mesh.spacing * textureLod(fields, place / vec3(textureSize(fields, 0)), 0.0).x + distance(own, inside);
}

Span overlap(Span one, Span other) {
  return Span(max(one.enter, other.enter), min(one.leave, other.leave),
              one.enter > other.enter ? one.normal : other.normal);
}

Span through_box(vec3 from, vec3 ray, vec3 half_sides) {
  vec3 way = 2.0 * step(0.0, ray) - 1.0;
  vec3 per_ray = way / max(abs(ray), 1e-9);
  vec3 enter = (-way * half_sides - from) * per_ray;
  vec3 leave = (way * half_sides - from) * per_ray;
  float last = max(enter.x, max(enter.y, enter.z));
  return Span(last, min(leave.x, min(leave.y, leave.z)), -way * step(last, enter));
}

Span through_sphere(vec3 from, vec3 ray, float radius) {
  float length2 = max(dot(ray, ray), 1e-12);
  float middle = -dot(from, ray) / length2;
  vec3 closest = from + middle * ray;
  float inside = radius * radius - dot(closest, closest);
  float reach = inside > 0.0 ? sqrt(inside / length2) : -never;
  return Span(middle - reach, middle + reach, (closest - max(reach, 0.0) * ray) / radius);
}

Span through_tank(vec3 from, vec3 ray) {
  return through_box(from - (box_low + box_high) / 2.0, ray, (box_high - box_low) / 2.0);
}

// Marches over the part of a ray that is `within` the mesh's box. The result's normal is in the mesh's own axes.
Span through_mesh(Obstacle mesh, vec3 from, vec3 ray, Span within) {
  float per_length = inversesqrt(dot(ray, ray));
  float along = max(within.enter, 0.0);
  float gap = distance_to_mesh(mesh, from + along * ray);
  if (gap < 0.0) return within;  // The tank's wall cuts it here.
  for (int taken = 0; taken < 96 && along < within.leave; ++taken) {
    float stride = max(0.9 * gap, 0.4 * mesh.spacing) * per_length;
    float next = distance_to_mesh(mesh, from + (along + stride) * ray);
    if (next < 0.0) {
      along += stride * gap / (gap - next);
      vec3 point = from + along * ray;
      vec2 apart = vec2(mesh.spacing, 0.0);
      vec3 slope = vec3(distance_to_mesh(mesh, point + apart.xyy) - distance_to_mesh(mesh, point - apart.xyy),
                        distance_to_mesh(mesh, point + apart.yxy) - distance_to_mesh(mesh, point - apart.yxy),
                        distance_to_mesh(mesh, point + apart.yyx) - distance_to_mesh(mesh, point - apart.yyx));
      return Span(along, within.leave, normalize(slope - 1e-3 * mesh.spacing * per_length * ray));
    }
    along += stride;
    gap = next;
  }
  return Span(never, -never, ray);
}

// Funnels are glass, and stop no ray. Obstacles end at the tank's walls.
Hit meet_obstacles(vec3 from, vec3 ray) {
  Hit hit = Hit(never, vec3(0.0, 0.0, 1.0), nothing);
  Span tank = through_tank(from, ray);
  if (tank.enter >= tank.leave) return hit;
  float per_length2 = 1.0 / dot(ray, ray);
  for (int index = 0; index < obstacles; ++index) {
    Obstacle obstacle = obstacle_at(index);
    vec3 size = obstacle.size;
    vec3 aside = cross(obstacle.centre - from, ray);
    if (is(obstacle, funnel_shape) || dot(aside, aside) * per_length2 > dot(size, size)) continue;
    vec3 own_from = (from - obstacle.centre) * obstacle.axes;
    vec3 own_ray = ray * obstacle.axes;
    bool ball = is(obstacle, sphere_shape);
    bool curved = ball || is(obstacle, cylinder_shape);
    vec3 rounded = vec3(1.0, 1.0, ball);
    Span span = through_box(own_from, own_ray, curved ? vec3(never, never, ball ? never : size.z) : size);
    if (curved) span = overlap(span, through_sphere(own_from * rounded, own_ray * rounded, size.x));
    span = overlap(span, Span(tank.enter, tank.leave, tank.normal * obstacle.axes));
    if (is(obstacle, mesh_shape) && span.enter < min(span.leave, hit.distance)) {
      span = through_mesh(obstacle, own_from, own_ray, span);
    }
    if (span.enter < min(span.leave - 1e-4, hit.distance) && span.enter > 0.0) {
      hit = Hit(span.enter, obstacle.axes * span.normal, index);
    }
  }
  return hit;
}

Hit meet_scenery(vec3 from, vec3 ray) {
  Hit hit = meet_obstacles(from, ray);
  float to_floor = (box_low.z - from.z) / min(ray.z, -1e-9);
  bool above = box_kind > 0 && ray.z < 0.0 && from.z > box_low.z - 1e-3;
  return above && to_floor < hit.distance ? Hit(max(to_floor, 0.0), vec3(0.0, 0.0, 1.0), ground) : hit;
}

float distance_to_obstacle(vec3 point, int index) {
  Obstacle obstacle = obstacle_at(index);
  vec3 size = obstacle.size;
  vec3 own = (point - obstacle.centre) * obstacle.axes;
  vec3 beyond = is(obstacle, box_shape)      ? abs(own) - size
                : is(obstacle, sphere_shape) ? vec3(length(own) - size.x, 0.0, 0.0)
                : is(obstacle, mesh_shape)   ? vec3(distance_to_mesh(obstacle, own), 0.0, 0.0)
                                             : vec3(length(own.xy) - size.x, 0.0, abs(own.z) - size.z);
  float outside_tank = length(max(max(box_low - point, point - box_high), 0.0));
  return is(obstacle, funnel_shape) ? never : length(max(beyond, 0.0)) + 8.0 * outside_tank;
}
