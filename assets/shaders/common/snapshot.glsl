// A particle, from the two words that snapshot/layout.hpp describes.

#include "common/noise.glsl"

struct Particle {
  vec3 position;
  uint tone;
  uint trait;
};

// An absent particle unpacks to a place far below everything.
const float absent_below = -1e5;

bool is_absent(Particle particle) {
  return particle.position.z < absent_below;
}

Particle unpack(uvec2 words) {
  uvec3 fixed_point = uvec3(words & 0x3FFFFu, (words.x >> 18) | ((words.y >> 18) & 0xFu) << 14);
  vec3 squeezed = (vec3(fixed_point) + 0.5) / 131072.0 - 1.0;
  return Particle(squeezed / (1.0 - abs(squeezed)), (words.y >> 22) & 63u, words.y >> 28);
}

uvec2 pack(Particle particle) {
  vec3 squeezed = particle.position / (abs(particle.position) + 1.0);
  uvec3 fixed_point = min(uvec3((squeezed + 1.0) * 131072.0), 262143u);
  return uvec2(fixed_point.x | fixed_point.z << 18,
               fixed_point.y | (fixed_point.z >> 14) << 18 | particle.tone << 22 | particle.trait << 28);
}
