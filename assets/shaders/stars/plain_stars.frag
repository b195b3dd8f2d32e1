#version 330 core
// What one star adds to the picture. Where stars overlap, this is a little brighter than adding their light first.

#include "common/tone.glsl"
#include "light/point_in.glsl"

flat in vec3 behind;
flat in vec3 shown;
out vec4 added;

void main() {
  added = vec4(tone_map(behind + fragment_light()) - shown, 0.0);
}
