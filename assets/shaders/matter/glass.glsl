// What is seen through: the box's edges, the tank's panes and the funnels. Rays start at the eye and have length 1.

#include "matter/lighting.glsl"

// How much of a pixel is covered by the four edges along z of a box, up to `limit`. The axes may be any three.
float edges_along_z(vec3 from, vec3 ray, vec3 low, vec3 high, float limit) {
  vec4 x = vec4(low.xx, high.xx) - from.x;
  vec4 y = vec4(low.y, high.y, low.y, high.y) - from.y;
  float length2 = dot(ray.xy, ray.xy) + 1e-9;
  vec4 passing = (x * ray.x + y * ray.y) / length2;
  vec4 pixels_off = abs(x * ray.y - y * ray.x) * inversesqrt(length2) * focal_length / max(passing, nearest);
  vec4 z = from.z + passing * ray.z;
  float half_width = canvas.y / 1500.0;
  vec4 covered = clamp(max(half_width, 0.5) + 0.5 - pixels_off, 0.0, 1.0) * min(2.0 * half_width, 1.0) *
                 step(low.z, z) * step(z, vec4(high.z)) * step(nearest, passing) * step(passing, vec4(1.002 * limit));
  return max(max(covered.x, covered.y), max(covered.z, covered.w));
}

vec3 behind_pane(vec3 light, vec3 normal, vec3 ray, float body) {
  normal = faceforward(normal, ray, normal);
  float mirrored = min(fresnel(-dot(normal, ray), 0.025), 0.5);
  float glint = pow(max(dot(normal, normalize(to_key - ray)), 0.0), 160.0);
  return mix(light, vec3(0.30, 0.42, 0.50), body) * (1.0 - mirrored) + mirrored * surroundings(reflect(ray, normal)) +
         6.0 * body * glint;
}

vec3 behind_funnel(vec3 light, int index, vec3 ray, Span tank, float limit) {
  Obstacle funnel = obstacle_at(index);
  vec3 size = funnel.size;
  vec3 from = (eye - funnel.centre) * funnel.axes;
  vec3 own = ray * funnel.axes;
  float slope = (size.x - size.y) / (2.0 * size.z);
  float radius = size.y + slope * (from.z + size.z);
  float a = dot(own.xy, own.xy) - slope * slope * own.z * own.z;
  float b = dot(from.xy, own.xy) - radius * slope * own.z;
  float room = b * b - a * (dot(from.xy, from.xy) - radius * radius);
  // The far side of the cone, its near side, and the flat around its mouth.
  vec3 distances = vec3(-b / a + vec2(1.0, -1.0) * sqrt(max(room, 0.0)) / abs(a), (size.z - from.z) / own.z);
  for (int part = 0; part < 3; ++part) {
    float along = distances[part];
    vec3 point = from + along * own;
    bool there = part < 2 ? room > 0.0 && abs(point.z) < size.z : length(point.xy) > size.x;
    if (!(there && along > max(tank.enter, 0.0) && along < min(tank.leave, limit))) continue;
    vec3 normal = part < 2 ? normalize(vec3(point.xy, -slope * length(point.xy))) : vec3(0.0, 0.0, 1.0);
    light = behind_pane(light, funnel.axes * normal, ray, 0.045);
  }
  return light;
}

// `light` comes from `limit` away.
vec3 behind_glass(vec3 light, vec3 ray, float limit) {
  if (box_kind == 0) return light;
  Span tank = through_tank(eye, ray);
  for (int index = 0; index < obstacles; ++index) {
    if (is(obstacle_at(index), funnel_shape) && tank.enter < tank.leave)
      light = behind_funnel(light, index, ray, tank, limit);
  }
  if (box_kind == 2 && tank.enter > 0.0 && tank.enter < tank.leave && tank.normal.z == 0.0) {
    light = mix(light, behind_pane(light, tank.normal, ray, 0.012), 0.6);
  }
  float edge = max(edges_along_z(eye, ray, box_low, box_high, limit),
                   max(edges_along_z(eye.yzx, ray.yzx, box_low.yzx, box_high.yzx, limit),
                       edges_along_z(eye.zxy, ray.zxy, box_low.zxy, box_high.zxy, limit)));
  return mix(light, vec3(0.50, 0.62, 0.76), edge * (box_kind == 2 ? 0.4 : 0.07));
}
