#version 330 core
// One additive sprite for each particle. snapshot/layout.hpp describes the input.

layout(location = 0) in uvec2 packed_particle;

uniform mat4 view_projection;
uniform float focal_length;  // In pixels of the target.
uniform float light;         // Of an ordinary star, in exposure times square radii.
uniform float glow_width;    // In radii. 0 draws the stars themselves, whose width follows their light.
uniform vec2 width_range;    // In pixels.
uniform float width_scale;
uniform int stride;

flat out vec4 peak;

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

void main() {
  uvec2 words = packed_particle;
  uvec3 fixed_point = uvec3(words & 0x3FFFFu, (words.x >> 18) | ((words.y >> 18) & 0xFu) << 14);
  vec3 squeezed = (vec3(fixed_point) + 0.5) / 131072.0 - 1.0;
  gl_Position = view_projection * vec4(squeezed / (1.0 - abs(squeezed)), 1.0);

  uint population = words.y >> 30;
  bool glowing = glow_width > 0.0;
  vec3 colour = population == nebula ? vec3(1.0, 0.20, 0.42) : star_colour(float((words.y >> 22) & 0xFFu) / 255.0);
  float weight = population == halo ? (glowing ? 0.04 : 0.16) : population == nebula ? 2.2 : 1.0;
  // Most stars are faint and a few are bright. The mean stays near 1.
  if (!glowing) weight *= 0.3 * pow(noise(uint(gl_VertexID * stride) + 1u) + 0.0005, -0.8);

  float pixels_per_radius = focal_length / max(gl_Position.w, 1e-4);
  float flux = light * weight * pixels_per_radius * pixels_per_radius;
  float width = glowing ? glow_width * pixels_per_radius * (population == nebula ? 0.45 : 1.0) : 3.2 * sqrt(flux);
  gl_PointSize = clamp(width * width_scale, width_range.x, width_range.y);
  // A wide star keeps a core of about a pixel, with a skirt around it. `coverage` fits the profile's mean over its square.
  float sharpness = glowing ? 0.0 : max(0.3 * gl_PointSize * gl_PointSize / (width_scale * width_scale) - 2.0, 0.0);
  float coverage = 0.196 * pow(1.0 + 0.3 * sharpness, -0.66);
  // A particle next to the camera dims, so as not to flash.
  peak = vec4(colour * min(flux / (coverage * gl_PointSize * gl_PointSize), glowing ? 0.6 : 12.0), sharpness);
}
