// Each pixel's nearest surface as one word, with the depth highest, so that an atomic minimum is a depth test.

#include "common/canvas.glsl"

layout(std430, binding = 1) buffer Keys {
  uint keys[];
};

// 16 bits of depth, 5 for each part of the normal, and the 6 of the tone.
const uvec4 key_levels = uvec4(65535u, 31u, 31u, 63u);
const uvec4 key_shifts = uvec4(16u, 11u, 6u, 0u);

uint key_index(ivec2 pixel) {
  return uint(pixel.y * int(canvas.x) + pixel.x);
}

uint key_of(vec4 surface) {
  uvec4 parts = uvec4(surface * vec4(key_levels) + 0.5) << key_shifts;
  return parts.x | parts.y | parts.z | parts.w;
}
