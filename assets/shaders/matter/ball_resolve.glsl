#include "matter/ball_keys.glsl"

vec4 shade(ivec2 pixel) {
  return vec4((uvec4(keys[key_index(pixel)]) >> key_shifts) & key_levels) / vec4(key_levels);
}
