#version 330 core

#include "light/point_in.glsl"

out vec4 light;

void main() {
  light = vec4(fragment_light(), 0.0);
}
