// What a particle looks like as a star.

#include "common/ramp.glsl"
#include "light/sprite.glsl"

uniform float light;       // Of an ordinary star, in exposure times square radii.
uniform vec2 width_range;  // In pixels.
uniform float width_scale;
uniform float glow_width;  // In radii. 0 draws the stars themselves, whose width follows their light.
uniform bool populated;    // The traits are populations.
uniform bool tinted;       // Populations have colours of their own.

const uint nebula = 1u;
// In the order of snapshot::Population: the light of the star, and of its glow.
const vec2 weights[6] =
    vec2[](vec2(1.0), vec2(2.0, 1.8), vec2(0.12, 0.02), vec2(0.3), vec2(2.0, 3.0), vec2(0.25, 0.03));

Sprite sprite_of(Particle particle, uint index, uint copy) {
  Sprite sprite;
  sprite.centre = in_view(particle.position);

  uint population = populated ? min(particle.trait, 5u) : 0u;
  bool glowing = glow_width > 0.0;
  float tone = float(particle.tone) / 63.0;
  vec3 colour = population == nebula && tinted ? vec3(1.0, 0.13, 0.30) : colour_of(tone);
  float weight = glowing ? weights[population].y : weights[population].x;
  // Most stars are faint and a few are bright. The mean stays near 1.
  if (!glowing) weight *= 0.3 * pow(noise(index + 1u) + 0.0005, -0.8);

  float pixels_per_radius = focal_length / max(sprite.centre.z, nearest);
  float flux = light * weight * pixels_per_radius * pixels_per_radius;
  float width = glowing ? glow_width * pixels_per_radius * (population == nebula ? 0.4 : 1.0) : 3.2 * sqrt(flux);
  sprite.width = clamp(width * width_scale, width_range.x, width_range.y);
  // A wide star keeps a core of about a pixel, with a skirt around it. `coverage` fits the profile's mean over
  // its square.
  float sharpness = glowing ? 0.0 : max(0.3 * sprite.width * sprite.width / (width_scale * width_scale) - 2.0, 0.0);
  float coverage = plain_coverage * pow(1.0 + 0.3 * sharpness, -0.66);
  // A particle next to the camera dims, so as not to flash.
  sprite.peak = vec4(colour * min(flux / (coverage * sprite.width * sprite.width), glowing ? 0.6 : 12.0), sharpness);
  return sprite;
}
