#version 330 core

flat in vec4 peak;  // The light at the centre, and in a how sharply it falls from there.
out vec4 light;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float distance2 = dot(offset, offset);
  float falloff = max(1.0 - distance2, 0.0);
  light = vec4(peak.rgb * (falloff * falloff * falloff / (1.0 + peak.a * distance2)), 0.0);
}
