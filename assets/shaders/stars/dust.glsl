// The optical depth of a dust particle's cloud, in red.

#include "light/sprite.glsl"

uniform float cloud_width;    // In radii.
uniform float cross_section;  // In square radii.

const uint dust = 3u;  // As in snapshot::Population.

Sprite sprite_of(Particle particle, uint index, uint copy) {
  vec3 centre = in_view(particle.position);
  float pixels_per_radius = focal_length / max(centre.z, nearest);
  // Clouds vary in size. One under 2.5 pixels would flicker, and the cost grows with the square of the width.
  float width = clamp(cloud_width * (0.45 + noise(index + 7u)) * pixels_per_radius, 2.5, 28.0);
  float depth = min(cross_section * pixels_per_radius * pixels_per_radius / (plain_coverage * width * width), 1.0);
  return round_sprite(centre, particle.trait == dust ? width : 0.0, vec4(depth, 0.0, 0.0, 0.0));
}
