#version 330 core
// What one star adds to the picture. Where stars overlap, this is a little brighter than adding their light first.

#include "common/tone.glsl"
#include "light/sprite.glsl"

flat in vec4 peak;
flat in vec3 behind;
flat in vec3 shown;
out vec4 added;

void main() {
  added = vec4(tone_map(behind + light_at(peak, 2.0 * gl_PointCoord - 1.0)) - shown, 0.0);
}
