// The light that a pixel leaves in a trail: 15% of faint light, more of a star's core, and never over 0.7, so that a
// trail stays dimmer than its star.
vec3 mark_of(vec3 light) {
  float level = max(light.r, max(light.g, light.b));
  return light * min(0.15 + 0.02 * level, 0.7 / (level + 1e-6));
}
