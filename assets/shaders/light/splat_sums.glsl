// The light that splats have added up: red, green and blue for each pixel, in fixed point.

#include "common/canvas.glsl"

layout(std430, binding = 1) buffer Sums {
  uint sums[];
};

const float sum_unit = 65536.0;  // Half of the bits are for faint light, and half for the sum of many bright sprites.

uint first_sum(ivec2 pixel) {
  return 3u * uint(pixel.y * int(canvas.x) + pixel.x);
}
