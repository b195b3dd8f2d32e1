// A patch of added light. A body defines Sprite sprite_of(Particle particle, uint index, uint copy).

#include "common/extras.glsl"
#include "common/snapshot.glsl"
#include "common/view.glsl"

uniform int stride;

struct Sprite {
  vec3 centre;  // In the view.
  float width;  // In pixels. 0 leaves it out.
  vec4 peak;    // rgb is the light at the centre, and a is how sharply it falls from there.
  vec2 axis;    // From the centre of a dart or a streak to its front end, in pixels. `width` is then across that.
};

Sprite round_sprite(vec3 centre, float width, vec4 peak) {
  return Sprite(centre, width, peak, vec2(0.0));
}

const float plain_coverage = 0.196;  // The mean over its square of a sprite with a peak of 1 and no sharpness.

bool is_seen(Sprite sprite) {
  return sprite.width > 0.0 && sprite.centre.z > nearest &&
         all(lessThan(abs(sprite.centre.xy) * focal_length, canvas / 2.0 * sprite.centre.z));
}

vec4 clip_position(Sprite sprite) {
  return is_seen(sprite) ? vec4(2.0 * focal_length * sprite.centre.xy / sprite.centre.z / canvas, 0.0, 1.0)
                         : vec4(2.0, 2.0, 2.0, 1.0);
}

vec2 pixel_of(vec3 centre) {
  return focal_length * centre.xy / centre.z + canvas / 2.0;
}

// How far a sprite's light goes each way from its centre, in pixels.
vec2 reach_of(vec2 axis, float radius) {
  return particle_shape == round_shape ? vec2(radius) : abs(axis) + (radius + 0.5) * abs(normalize(axis).yx) + 0.5;
}

// The side of the point that holds it.
float point_size(Sprite sprite) {
  vec2 reach = reach_of(sprite.axis, sprite.width / 2.0);
  return 2.0 * max(reach.x, reach.y);
}

// The mean of outline_at() over the rectangle of a sprite's length and width.
const float outline_coverage = 0.26;

// The share of its peak that a dart or a streak has at `offset` pixels from its centre.
float outline_at(vec2 axis, float radius, vec2 offset) {
  float reach = length(axis);
  float along = dot(offset, axis) / (reach * reach);  // From -1 at the back to 1 at the front.
  float across = abs(offset.x * axis.y - offset.y * axis.x) / (reach * radius);
  if (particle_shape == streak_shape) {
    // Its ends are rounded, so that a slow one is a dot. It is brightest at the front.
    float falloff = max(1.0 - across * across - along * along * along * along, 0.0);
    return falloff * falloff * (0.73 + 0.6 * along);
  }
  // An arrowhead with a notch at the back, whose edges are smoothed over a pixel. It is brightest at its point.
  float inside = min(radius * ((1.0 - along) / 2.0 - across), reach * (along + 0.45 + 0.55 * min(across, 1.0)));
  return clamp(inside + 0.5, 0.0, 1.0) * clamp(reach * (1.0 - along), 0.0, 1.0) * (0.7 + 0.45 * along);
}

// Of a round sprite. `offset` is from the centre, in half widths.
vec3 light_at(vec4 peak, vec2 offset) {
  float distance2 = dot(offset, offset);
  float falloff = max(1.0 - distance2, 0.0);
  return peak.rgb * (falloff * falloff * falloff / (1.0 + peak.a * distance2));
}

// Of a sprite of any shape. `offset` is in pixels.
vec3 light_at(vec4 peak, vec2 axis, float radius, vec2 offset) {
  return particle_shape == round_shape ? light_at(peak, offset / radius) : peak.rgb * outline_at(axis, radius, offset);
}
