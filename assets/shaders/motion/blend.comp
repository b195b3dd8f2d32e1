#version 430 core

#include "motion/blend.glsl"
#include "motion/move_buffers.glsl"

layout(local_size_x = 128) in;
layout(std430, binding = 1) writeonly buffer Blended {
  uvec2 blended[];
};

void main() {
  for (uint index = gl_GlobalInvocationID.x; index < uint(count); index += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    blended[index] = blend(before[index], from[index], to[index]);
  }
}
