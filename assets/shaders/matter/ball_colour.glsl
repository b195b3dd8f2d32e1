#include "common/ramp.glsl"
#include "common/srgb.glsl"

uniform int true_colours;
uniform sampler2D colours;  // Of each pixel's ball, as a display takes them.

// In linear light.
vec3 ball_colour(ivec2 pixel, float tone) {
  return true_colours != 0 ? from_display(texelFetch(colours, pixel, 0).rgb) : colour_of(tone);
}
