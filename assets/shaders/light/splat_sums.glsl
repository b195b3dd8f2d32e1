// The light that splats have added up: red, green and blue for each pixel, in fixed point.

#include "common/canvas.glsl"

layout(std430, binding = 1) buffer Sums {
  uint sums[];
};

const float sum_unit = 65536.0;

uint first_sum(ivec2 pixel) {
  return 3u * uint(pixel.y * int(canvas.x) + pixel.x);
}
