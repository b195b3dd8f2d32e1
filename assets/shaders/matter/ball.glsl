// A particle as a sphere, and what it leaves in a pixel: its depth's code, two numbers of detail, and its tone.
// The detail is the normal's x and y, or for water the spray.

#include "common/extras.glsl"
#include "common/snapshot.glsl"
#include "common/view.glsl"

uniform vec2 radii;  // At the lowest trait and at the highest.
uniform bool liquid;
uniform float spray_scale;
uniform int stride;
uniform bool writes_colours;  // A pixel gets its ball's true colour instead.

const float tip_share = 0.12;  // The radius at the thin end of a dart or a streak, over that at its thick end.

struct Ball {
  vec3 centre;  // In the view.
  float radius;
  float tone;
  float spray;
  vec4 bounds;  // The lowest corner and the highest, in pixels. Empty if it cannot be seen.
  vec3 to_tip;  // From the centre, in the view, for a dart or a streak.
  vec3 colour;
};

float nearest_depth(Ball ball) {
  return ball.centre.z + min(ball.to_tip.z, 0.0) - ball.radius;
}

// Particles often start on a lattice, where an even stride would leave stripes.
int index_of(int item) {
  return item * stride + int(noise(uint(item)) * float(stride));
}

// The lowest corner and the highest, in pixels.
vec4 bounds_of(vec3 centre, float radius) {
  float beyond = centre.z * centre.z - radius * radius;
  vec2 middle = canvas / 2.0 + focal_length * centre.xy * centre.z / beyond;
  vec2 reach = focal_length * radius * sqrt(centre.xy * centre.xy + beyond) / beyond;
  return clamp(vec4(middle - reach, middle + reach), vec4(0.0), canvas.xyxy);
}

Ball ball_of(uvec2 words, int index) {
  Particle particle = unpack(words);
  Extras own = extras_of(uint(index));
  float trait = float(particle.trait) / 15.0;
  vec3 centre = in_view(particle.position);
  // At least 0.6 of a pixel, so that hardly any ball falls between the pixels' centres.
  float radius = max(mix(radii.x, radii.y, trait) * own.size, 0.6 * centre.z / focal_length);
  Ball ball = Ball(centre, radius, float(particle.tone) / 63.0, trait * spray_scale, vec4(0.0), vec3(0.0), own.colour);
  if (particle_shape != round_shape) {
    // A dart's thick end is its back, and a streak's is its front.
    vec3 ahead = to_view * half_length_of(own, radius);
    ball.to_tip = (particle_shape == dart_shape ? 2.0 : -2.0) * ahead;
    ball.centre -= ball.to_tip * (particle_shape == dart_shape ? 0.4 : 0.0);
  }
  if (nearest_depth(ball) <= 3.0 * radius + nearest || is_absent(particle)) return ball;
  ball.bounds = bounds_of(ball.centre, radius);
  if (particle_shape != round_shape) {
    vec4 tip = bounds_of(ball.centre + ball.to_tip, tip_share * radius);
    ball.bounds = vec4(min(ball.bounds.xy, tip.xy), max(ball.bounds.zw, tip.zw));
  }
  return ball;
}

bool meets_sphere(Ball ball, vec3 ray, out vec4 surface) {
  float along = dot(ball.centre, ray);
  vec3 aside = along * ray - ball.centre;
  float inside = ball.radius * ball.radius - dot(aside, aside);
  float half_chord = sqrt(max(inside, 0.0));
  vec2 normal = (aside.xy - half_chord * ray.xy) / ball.radius;
  surface = vec4(code_of((along - half_chord) * ray.z), liquid ? vec2(ball.spray, 0.0) : 0.5 + 0.5 * normal, ball.tone);
  return inside > 0.0;
}

// A dart or a streak is all the spheres from its ball to its tip. This is the one whose surface `ray` meets first.
Ball first_sphere(Ball ball, vec3 ray) {
  float shrinking = (tip_share - 1.0) * ball.radius;
  float deepening = dot(ball.to_tip, ray);
  vec3 aside = ball.centre - dot(ball.centre, ray) * ray;
  vec3 drift = ball.to_tip - deepening * ray;
  // At a share s of the way, the square of the half chord is at_ball + 2 s slope - s^2 curve. Seen nearly end on, the
  // curve is kept above 0, and the ball itself is most of what shows.
  float at_ball = ball.radius * ball.radius - dot(aside, aside);
  float slope = ball.radius * shrinking - dot(aside, drift);
  float curve = max(dot(drift, drift) - shrinking * shrinking, 0.01 * shrinking * shrinking);
  float widest = max(at_ball + slope * slope / curve, 0.0);
  float share =
      clamp(slope / curve - deepening * sqrt(widest / curve) * inversesqrt(curve + deepening * deepening), 0.0, 1.0);
  ball.centre += share * ball.to_tip;
  ball.radius += share * shrinking;
  return ball;
}

bool meets(Ball ball, vec2 pixel, out vec4 surface) {
  vec3 ray = normalize(ray_through(pixel));
  if (particle_shape != round_shape && meets_sphere(first_sphere(ball, ray), ray, surface)) return true;
  return meets_sphere(ball, ray, surface);
}
