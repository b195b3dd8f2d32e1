// A round patch of added light. A body defines Sprite sprite_of(Particle particle, uint index, uint copy).

#include "common/snapshot.glsl"
#include "common/view.glsl"

uniform int stride;

struct Sprite {
  vec3 centre;  // In the view.
  float width;  // In pixels. 0 leaves it out.
  vec4 peak;    // rgb is the light at the centre, and a is how sharply it falls from there.
};

const float plain_coverage = 0.196;  // The mean over its square of a sprite with a peak of 1 and no sharpness.

bool is_seen(Sprite sprite) {
  return sprite.width > 0.0 && sprite.centre.z > nearest &&
         all(lessThan(abs(sprite.centre.xy) * focal_length, canvas / 2.0 * sprite.centre.z));
}

vec4 clip_position(Sprite sprite) {
  return is_seen(sprite) ? vec4(2.0 * focal_length * sprite.centre.xy / sprite.centre.z / canvas, 0.0, 1.0)
                         : vec4(2.0, 2.0, 2.0, 1.0);
}

// `offset` is from the centre, in half widths.
vec3 light_at(vec4 peak, vec2 offset) {
  float distance2 = dot(offset, offset);
  float falloff = max(1.0 - distance2, 0.0);
  return peak.rgb * (falloff * falloff * falloff / (1.0 + peak.a * distance2));
}
