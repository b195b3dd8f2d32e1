// What light leaves in a trail. It is faint but for a star's core.
vec3 mark_of(vec3 light) {
  float level = max(light.r, max(light.g, light.b));
  return light * min(0.15 + 0.02 * level, 0.7 / (level + 1e-6));
}
