// What a particle looks like as a star. snapshot/layout.hpp describes its two words.

uniform mat4 view_projection;
uniform float focal_length;  // In pixels of the target.
uniform float light;         // Of an ordinary star, in exposure times square radii.
uniform float glow_width;    // In radii. 0 draws the stars themselves, whose width follows their light.
uniform vec2 width_range;    // In pixels.
uniform float width_scale;
uniform int stride;

const uint star = 0u;
const uint nebula = 1u;
const uint halo = 2u;

float noise(uint seed) {
  seed = (seed ^ (seed >> 15)) * 0x2c1b3c6du;
  seed = (seed ^ (seed >> 12)) * 0x297a2d39u;
  return float(seed >> 8) / 16777216.0;
}

// Roughly black-body, from 3,000 K to 20,000 K, in linear light.
vec3 star_colour(float tone) {
  vec3 warm = mix(vec3(1.0, 0.42, 0.14), vec3(1.0, 0.86, 0.70), min(tone * 2.0, 1.0));
  return mix(warm, vec3(0.26, 0.50, 1.25), smoothstep(0.42, 0.95, tone));
}

struct Sprite {
  vec4 position;  // In clip space.
  float width;    // In pixels.
  vec4 peak;      // The light at the centre, and in a how sharply it falls from there.
};

Sprite sprite_of(uvec2 words, uint particle) {
  Sprite sprite;
  uvec3 fixed_point = uvec3(words & 0x3FFFFu, (words.x >> 18) | ((words.y >> 18) & 0xFu) << 14);
  vec3 squeezed = (vec3(fixed_point) + 0.5) / 131072.0 - 1.0;
  sprite.position = view_projection * vec4(squeezed / (1.0 - abs(squeezed)), 1.0);

  uint population = words.y >> 30;
  bool glowing = glow_width > 0.0;
  vec3 colour = population == nebula ? vec3(1.0, 0.20, 0.42) : star_colour(float((words.y >> 22) & 0xFFu) / 255.0);
  float weight = population == halo ? (glowing ? 0.04 : 0.16) : population == nebula ? 2.2 : 1.0;
  // Most stars are faint and a few are bright. The mean stays near 1.
  if (!glowing) weight *= 0.3 * pow(noise(particle + 1u) + 0.0005, -0.8);

  float pixels_per_radius = focal_length / max(sprite.position.w, 1e-4);
  float flux = light * weight * pixels_per_radius * pixels_per_radius;
  float width = glowing ? glow_width * pixels_per_radius * (population == nebula ? 0.45 : 1.0) : 3.2 * sqrt(flux);
  sprite.width = clamp(width * width_scale, width_range.x, width_range.y);
  // A wide star keeps a core of about a pixel, with a skirt around it. `coverage` fits the profile's mean over
  // its square.
  float sharpness = glowing ? 0.0 : max(0.3 * sprite.width * sprite.width / (width_scale * width_scale) - 2.0, 0.0);
  float coverage = 0.196 * pow(1.0 + 0.3 * sharpness, -0.66);
  // A particle next to the camera dims, so as not to flash.
  sprite.peak = vec4(colour * min(flux / (coverage * sprite.width * sprite.width), glowing ? 0.6 : 12.0), sharpness);
  return sprite;
}
