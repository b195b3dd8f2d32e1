// The empty background: a blue that is just above black.
const vec3 sky = vec3(0.0007, 0.0010, 0.0026);

// The share of light that gets through. Some stars are in front of the dust, and dust takes more of the blue.
vec3 through_dust(float optical_depth) {
  return 0.10 + 0.90 * exp(-optical_depth * vec3(0.62, 0.95, 1.45));
}
