// The floor, the box and the obstacles, met by rays. A ray's length is free, and distances are in multiples of it.

uniform int box_kind;  // None, periodic, or a tank.
uniform vec3 box_low;
uniform vec3 box_high;
uniform int obstacles;
uniform int first_mesh;             // The meshes come last. Software OpenGL would march for every obstacle in one loop.
uniform int shapes;                 // A bit for each that the scene has, so that the code for the others is left out.
uniform mat4 packed_obstacles[48];  // Four vectors each, to stay within the 1,024 numbers that OpenGL 3.3 promises.
uniform sampler3D fields;

const int box_shape = 0;
const int sphere_shape = 1;
const int cylinder_shape = 2;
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

// From `along` the ray, where it is `gap` outside the mesh, up to `limit`.
float march_to_mesh(Obstacle mesh, vec3 from, vec3 ray, float along, float gap, float limit) {
  float per_length = inversesqrt(dot(ray, ray));
  for (int taken = 0; taken < 96 && along < limit; ++taken) {
    float stride = max(0.9 * gap, 0.4 * mesh.spacing) * per_length;
    float next = distance_to_mesh(mesh, from + (along + stride) * ray);
    if (next < 0.0) return along + stride * gap / (gap - next);
    along += stride;
    gap = next;
  }
  return never;
}

// In the middle of a sheet the distances have no slope, and `otherwise` decides.
vec3 normal_of_mesh(Obstacle mesh, vec3 point, vec3 otherwise) {
  vec3 own = (point - mesh.centre) * mesh.axes;
  vec3 slope = vec3(0.0);
  for (int corner = 0; corner < 4; ++corner) {  // Of a tetrahedron.
    vec3 way = 2.0 * vec3(corner & 1, corner >> 1, (corner + 1) >> 1 & 1) - 1.0;
    slope += way * distance_to_mesh(mesh, own + 0.7 * mesh.spacing * way);
  }
  return normalize(mesh.axes * slope + 1e-3 * mesh.spacing * otherwise);
}

void meet_meshes(vec3 from, vec3 ray, Span tank, inout Hit hit) {
  bool marched = false;
  for (int index = first_mesh; index < obstacles; ++index) {
    Obstacle mesh = obstacle_at(index);
    vec3 own_from = (from - mesh.centre) * mesh.axes;
    vec3 own_ray = ray * mesh.axes;
    Span span = overlap(through_box(own_from, own_ray, mesh.size), tank);
    float start = max(span.enter, 0.0);
    float limit = min(span.leave, hit.distance);
    if (start >= limit) continue;
    float gap = distance_to_mesh(mesh, own_from + start * own_ray);
    // A ray starts inside only where the tank's wall cuts the mesh.
    float along = gap < 0.0 ? span.enter : march_to_mesh(mesh, own_from, own_ray, start, gap, limit);
    if (along <= 0.0 || along >= limit) continue;
    hit = Hit(along, tank.normal, index);
    marched = gap >= 0.0;
  }
  if (marched) hit.normal = normal_of_mesh(obstacle_at(hit.what), from + hit.distance * ray, -normalize(ray));
}

// Funnels are glass, and stop no ray. Obstacles end at the tank's walls.
Hit meet_obstacles(vec3 from, vec3 ray) {
  Hit hit = Hit(never, vec3(0.0, 0.0, 1.0), nothing);
  Span tank = through_tank(from, ray);
  if (tank.enter >= tank.leave) return hit;
  for (int index = 0; index < first_mesh; ++index) {
    Obstacle obstacle = obstacle_at(index);
    vec3 size = obstacle.size;
    vec3 own_from = (from - obstacle.centre) * obstacle.axes;
    vec3 own_ray = ray * obstacle.axes;
    bool ball = is(obstacle, sphere_shape);
    bool curved = ball || is(obstacle, cylinder_shape);
    vec3 rounded = vec3(1.0, 1.0, ball);
    Span span = through_box(own_from, own_ray, curved ? vec3(never, never, ball ? never : size.z) : size);
    if (curved) span = overlap(span, through_sphere(own_from * rounded, own_ray * rounded, size.x));
    span.normal = obstacle.axes * span.normal;
    span = overlap(span, tank);
    if (!is(obstacle, funnel_shape) && span.enter < min(span.leave - 1e-4, hit.distance) && span.enter > 0.0) {
      hit = Hit(span.enter, span.normal, index);
    }
  }
  if (first_mesh < obstacles) meet_meshes(from, ray, tank, hit);
  return hit;
}

Hit meet_scenery(vec3 from, vec3 ray) {
  Hit hit = meet_obstacles(from, ray);
  float to_floor = (box_low.z - from.z) / min(ray.z, -1e-9);
  bool above = box_kind > 0 && ray.z < 0.0 && from.z > box_low.z - 1e-3;
  return above && to_floor < hit.distance ? Hit(max(to_floor, 0.0), vec3(0.0, 0.0, 1.0), ground) : hit;
}

// Not for a mesh.
float distance_to_obstacle(vec3 point, int index) {
  Obstacle obstacle = obstacle_at(index);
  vec3 size = obstacle.size;
  vec3 own = (point - obstacle.centre) * obstacle.axes;
  vec3 beyond = is(obstacle, box_shape)      ? abs(own) - size
                : is(obstacle, sphere_shape) ? vec3(length(own) - size.x, 0.0, 0.0)
                                             : vec3(length(own.xy) - size.x, 0.0, abs(own.z) - size.z);
  float outside_tank = length(max(max(box_low - point, point - box_high), 0.0));
  return is(obstacle, funnel_shape) ? never : length(max(beyond, 0.0)) + 8.0 * outside_tank;
}
