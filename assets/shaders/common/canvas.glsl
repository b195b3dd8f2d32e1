uniform vec2 canvas;  // The size of the target, in pixels.

// The middle of a pixel, as a texture coordinate.
vec2 place_of(ivec2 pixel) {
  return (vec2(pixel) + 0.5) / canvas;
}

// From 0 to 1, and unlike that of any pixel nearby: the R2 low-discrepancy sequence.
float dither_at(ivec2 pixel) {
  return fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403)));
}
