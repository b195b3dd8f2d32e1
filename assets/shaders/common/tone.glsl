#include "common/srgb.glsl"

// Brings light into the display's range, as film does: with a toe that deepens shadows, and a long shoulder.
vec3 tone_map(vec3 light) {
  light = clamp(light, 1e-9, 1e4);
  // Judging by the brightest channel keeps the hue; some of each channel's own lets highlights burn to white.
  vec3 level = mix(vec3(max(light.r, max(light.g, light.b))), light, 0.7);
  vec3 shown = min(light * (level + 0.03) / (level * (level + 0.62) + 0.05), 1.0);
  return to_display(shown);
}
