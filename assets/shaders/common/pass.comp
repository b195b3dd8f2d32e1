#version 430 core

#include BODY

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D target;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(vec2(pixel), canvas))) imageStore(target, pixel, shade(pixel));
}
