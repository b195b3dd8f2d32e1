// A sprite, as the fragments of its point get it from point_out.glsl.

#include "light/sprite.glsl"

flat in vec4 peak;
flat in vec4 centre_and_axis;
flat in float half_width;

vec3 fragment_light() {
  if (particle_shape == round_shape) return light_at(peak, 2.0 * gl_PointCoord - 1.0);
  return light_at(peak, centre_and_axis.zw, half_width, gl_FragCoord.xy - centre_and_axis.xy);
}
