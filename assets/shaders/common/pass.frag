#version 330 core
// Runs the body's shade() for each pixel. pass.comp does the same with no rasteriser.

#include BODY

out vec4 result;

void main() {
  result = shade(ivec2(gl_FragCoord.xy));
}
