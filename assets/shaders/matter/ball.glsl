// A particle as a sphere, and what it leaves in a pixel: its depth's code, two numbers of detail, and its tone.
// The detail is the normal's x and y, or for water the spray.

#include "common/snapshot.glsl"
#include "common/view.glsl"

uniform vec2 radii;  // At the lowest trait and at the highest.
uniform bool liquid;
uniform float spray_scale;
uniform int stride;

struct Ball {
  vec3 centre;  // In the view.
  float radius;
  float tone;
  float spray;
  vec4 bounds;  // The lowest corner and the highest, in pixels. Empty if it cannot be seen.
};

// Particles often start on a lattice, where an even stride would leave stripes.
int index_of(int item) {
  return item * stride + int(noise(uint(item)) * float(stride));
}

Ball ball_of(uvec2 words) {
  Particle particle = unpack(words);
  float trait = float(particle.trait) / 15.0;
  vec3 centre = in_view(particle.position);
  // At least 0.6 of a pixel, so that hardly any ball falls between the pixels' centres.
  float radius = max(mix(radii.x, radii.y, trait), 0.6 * centre.z / focal_length);

  float beyond = centre.z * centre.z - radius * radius;
  vec2 middle = canvas / 2.0 + focal_length * centre.xy * centre.z / beyond;
  vec2 reach = focal_length * radius * sqrt(centre.xy * centre.xy + beyond) / beyond;
  vec4 bounds = clamp(vec4(middle - reach, middle + reach), vec4(0.0), canvas.xyxy);
  return Ball(centre, radius, float(particle.tone) / 63.0, trait * spray_scale,
              centre.z > 4.0 * radius + nearest && !is_absent(particle) ? bounds : vec4(0.0));
}

bool meets(Ball ball, vec2 pixel, out vec4 surface) {
  vec3 ray = normalize(ray_through(pixel));
  float along = dot(ball.centre, ray);
  vec3 aside = along * ray - ball.centre;
  float inside = ball.radius * ball.radius - dot(aside, aside);
  float half_chord = sqrt(max(inside, 0.0));
  vec2 normal = (aside.xy - half_chord * ray.xy) / ball.radius;
  surface = vec4(code_of((along - half_chord) * ray.z), liquid ? vec2(ball.spray, 0.0) : 0.5 + 0.5 * normal, ball.tone);
  return inside > 0.0;
}
