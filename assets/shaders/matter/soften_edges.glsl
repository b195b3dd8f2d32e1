// Anti-aliasing: averages along each edge where the contrast is high.

#include "common/canvas.glsl"

uniform sampler2D source;

vec4 shade(ivec2 pixel) {
  vec2 place = place_of(pixel);
  vec4 own = textureLod(source, place, 0.0);
  vec4 corners;
  for (int corner = 0; corner < 4; ++corner) {
    vec2 offset = vec2(corner & 1, corner >> 1) - 0.5;
    corners[corner] = dot(textureLod(source, place + offset / canvas, 0.0).rgb, vec3(0.3, 0.5, 0.2));
  }
  vec2 gradient = vec2(dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)), dot(corners, vec4(-1.0, -1.0, 1.0, 1.0)));
  float contrast = length(gradient);
  vec2 along = vec2(-gradient.y, gradient.x) / (max(contrast, 1e-4) * canvas);
  vec4 sum = textureLod(source, place + 0.4 * along, 0.0) + textureLod(source, place - 0.4 * along, 0.0) +
             textureLod(source, place + 1.2 * along, 0.0) + textureLod(source, place - 1.2 * along, 0.0);
  return mix(own, sum / 4.0, 0.8 * smoothstep(0.02, 0.10, contrast));
}
