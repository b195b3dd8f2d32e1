// The floor, the box and the obstacles, met by rays. A ray's length is free, and distances are in multiples of it.

uniform int box_kind;  // None, periodic, or a tank.
uniform vec3 box_low;
uniform vec3 box_high;
uniform int obstacles;
uniform int shapes;  // Two bits for each.
uniform vec3 obstacle_centre[8];
uniform mat3 obstacle_axes[8];
uniform vec3 obstacle_size[8];  // As in kernels/walls/walls.cl.

const int box_shape = 0;
const int sphere_shape = 1;
const int funnel_shape = 3;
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

int shape_of(int index) {
  return (shapes >> (2 * index)) & 3;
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

// Funnels are glass, and stop no ray. Obstacles end at the tank's walls.
Hit meet_obstacles(vec3 from, vec3 ray) {
  Hit hit = Hit(never, vec3(0.0, 0.0, 1.0), nothing);
  Span tank = through_tank(from, ray);
  if (tank.enter >= tank.leave) return hit;
  for (int index = 0; index < obstacles; ++index) {
    vec3 size = obstacle_size[index];
    int shape = shape_of(index);
    vec3 own_from = (from - obstacle_centre[index]) * obstacle_axes[index];
    vec3 own_ray = ray * obstacle_axes[index];
    vec3 rounded = vec3(1.0, 1.0, shape == sphere_shape);
    Span span = through_box(own_from, own_ray,
                            shape == box_shape ? size : vec3(never, never, shape == sphere_shape ? never : size.z));
    if (shape != box_shape) span = overlap(span, through_sphere(own_from * rounded, own_ray * rounded, size.x));
    span.normal = obstacle_axes[index] * span.normal;
    span = overlap(span, tank);
    if (shape != funnel_shape && span.enter < min(span.leave - 1e-4, hit.distance) && span.enter > 0.0) {
      hit = Hit(span.enter, span.normal, index);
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
  vec3 size = obstacle_size[index];
  int shape = shape_of(index);
  vec3 own = abs((point - obstacle_centre[index]) * obstacle_axes[index]);
  vec3 beyond = shape == box_shape      ? own - size
                : shape == sphere_shape ? vec3(length(own) - size.x, 0.0, 0.0)
                                        : vec3(length(own.xy) - size.x, 0.0, own.z - size.z);
  float outside_tank = length(max(max(box_low - point, point - box_high), 0.0));
  return shape == funnel_shape ? never : length(max(beyond, 0.0)) + 8.0 * outside_tank;
}
