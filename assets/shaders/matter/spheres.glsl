// Lights the nearest of the balls and the scenery.

#include "matter/ball_colour.glsl"
#include "matter/glass.glsl"

uniform sampler2D balls;
uniform float ball_radius;
uniform float gloss;
uniform int occlusion_taps;
uniform int over_field;  // Which shows wherever there is no ball.

// Ambient occlusion: the share of the sky that a point sees past the balls. Taps spiral out from one ball's width to a
// part of the scenery, so that both crevices and hollows darken.
float open_to_sky(ivec2 pixel, vec3 point, vec3 normal, float closest) {
  float per_radius = focal_length / point.z;
  float widest = min(max(0.14 * scenery_radius, 5.0 * ball_radius) * per_radius, 0.25 * canvas.y);
  float narrowest = clamp(closest * per_radius, 1.5, widest);
  float share = 1.0 / float(max(occlusion_taps, 1));
  float growth = pow(widest / narrowest, share);
  float turn = 6.2832 * dither_at(pixel);
  vec2 offset = narrowest * pow(growth, dither_at(pixel.yx)) * vec2(cos(turn), sin(turn));
  mat2 onward = growth * mat2(-0.7374, 0.6755, -0.6755, -0.7374);  // By the golden angle.

  float covered = 0.0;
  for (int tap = 0; tap < occlusion_taps; ++tap, offset = onward * offset) {
    vec2 there = floor(clamp(vec2(pixel) + 0.5 + offset, vec2(0.0), canvas - 1.0));
    vec3 to = ray_through(there + 0.5) * depth_of(texelFetch(balls, ivec2(there), 0).x) - point;
    float distance2 = dot(to, to) + 1e-12;
    float reach = 3.0 * length(offset) / per_radius;
    // The bias of 0.08 keeps the steps of the stored depth from darkening a flat surface.
    covered += max(dot(normal, to) * inversesqrt(distance2) - 0.08, 0.0) / (1.0 + distance2 / (reach * reach));
  }
  return max(1.0 - 2.6 * covered * share, 0.04);
}

vec4 shade(ivec2 pixel) {
  vec3 sight = normalize(ray_through(vec2(pixel) + 0.5));
  vec3 ray = sight * to_view;
  Hit hit = meet_scenery(eye, ray);
  vec4 ball = texelFetch(balls, pixel, 0);
  float to_ball = depth_of(ball.x) / sight.z;
  bool on_ball = ball.x < 1.0 && to_ball < hit.distance;
  if (over_field != 0 && !on_ball) return vec4(0.0);

  vec2 across = 2.0 * ball.yz - 1.0;
  vec3 normal = on_ball ? normalize(vec3(across, -sqrt(max(1.0 - dot(across, across), 0.0)))) : to_view * hit.normal;
  float limit = on_ball ? to_ball : hit.distance;
  float open =
      limit < never ? open_to_sky(pixel, limit * sight, normal, on_ball ? 1.2 * ball_radius : 3.0 * ball_radius) : 1.0;

  if (on_ball) hit = Hit(to_ball, normal * to_view, a_ball);
  vec3 light =
      light_from(hit, eye, ray, on_ball ? open : mix(open, 1.0, 0.25), vec4(ball_colour(pixel, ball.w), gloss), 0.0);
  return display_colour(behind_glass(light, ray, limit), pixel);
}
