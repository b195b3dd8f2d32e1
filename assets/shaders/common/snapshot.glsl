// A particle, from the two words that snapshot/layout.hpp describes.

struct Particle {
  vec3 position;
  uint tone;
  uint trait;
};

Particle unpack(uvec2 words) {
  uvec3 fixed_point = uvec3(words & 0x3FFFFu, (words.x >> 18) | ((words.y >> 18) & 0xFu) << 14);
  vec3 squeezed = (vec3(fixed_point) + 0.5) / 131072.0 - 1.0;
  return Particle(squeezed / (1.0 - abs(squeezed)), (words.y >> 22) & 63u, words.y >> 28);
}

float noise(uint seed) {
  seed = (seed ^ (seed >> 15)) * 0x2c1b3c6du;
  seed = (seed ^ (seed >> 12)) * 0x297a2d39u;
  return float(seed >> 8) / 16777216.0;
}
