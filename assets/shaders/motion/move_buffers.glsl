// The three snapshots of a move, for a compute shader. Binding 1 is left for what it writes.

layout(std430, binding = 0) readonly buffer Before {
  uvec2 before[];
};
layout(std430, binding = 2) readonly buffer From {
  uvec2 from[];
};
layout(std430, binding = 3) readonly buffer To {
  uvec2 to[];
};
uniform int count;
