#version 330 core

#include "light/sprite.glsl"

flat in vec4 peak;
out vec4 light;

void main() {
  light = vec4(light_at(peak, 2.0 * gl_PointCoord - 1.0), 0.0);
}
