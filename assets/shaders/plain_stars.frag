#version 330 core
// What one star adds to the picture. Where stars overlap, this is a little brighter than adding their light first.

#include "star_profile.glsl"
#include "tone.glsl"

flat in vec4 peak;
flat in vec3 behind;
out vec4 added;

void main() {
  added = vec4(tone_map(behind + light_at(peak, 2.0 * gl_PointCoord - 1.0)) - tone_map(behind), 0.0);
}
