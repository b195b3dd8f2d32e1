#version 330 core
// A white line with dark edges, which shows on any background.

flat in vec3 ring;
flat in float line_width;
out vec4 result;

void main() {
  float aside = abs(distance(gl_FragCoord.xy, ring.xy) - ring.z);
  float line = clamp(line_width / 2.0 + 0.5 - aside, 0.0, 1.0);
  float edge = clamp(1.3 * line_width + 0.5 - aside, 0.0, 1.0);
  result = vec4(vec3(line), max(line, 0.7 * edge));
}
