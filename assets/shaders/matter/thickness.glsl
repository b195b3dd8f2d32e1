// In red, the length of water that a particle adds to the lines of sight around it. In green, the same of foam.

#include "light/sprite.glsl"

uniform float volume;  // In cubic radii.
uniform float spray_scale;

Sprite sprite_of(Particle particle, uint index, uint copy) {
  if (is_absent(particle)) return round_sprite(vec3(0.0), 0.0, vec4(0.0));
  vec3 centre = in_view(particle.position);
  float per_radius = focal_length / max(centre.z, nearest);
  float width = clamp(4.0 * pow(volume, 1.0 / 3.0) * per_radius, 3.0, 24.0);
  float thickness = min(volume * per_radius * per_radius / (plain_coverage * width * width), 0.1);
  return round_sprite(centre, width, thickness * vec4(1.0, spray_scale * float(particle.trait) / 15.0, 0.0, 0.0));
}
