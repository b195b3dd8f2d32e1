// Melts balls into a surface, along one axis: a narrow-range filter, after Truong and Yuksel (2018). Water far behind
// counts as just behind, which rounds an edge. Water far in front is another sheet, and does not count.

#include "common/view.glsl"

uniform sampler2D source;  // As matter/ball.glsl leaves it.
uniform vec2 axis;
uniform float reach;  // In radii, as is the next.
uniform float ball_radius;
uniform int most_taps;

vec4 tap(ivec2 pixel) {
  return texelFetch(source, clamp(pixel, ivec2(0), ivec2(canvas) - 1), 0);
}

vec4 shade(ivec2 pixel) {
  vec4 own = tap(pixel);
  float depth = depth_of(own.x);
  float pixels = clamp(reach * focal_length / depth, 1.0, 0.08 * canvas.y);
  int taps = own.x < 1.0 ? min(int(ceil(pixels)), most_taps) : 0;
  float per_radius = 1.0 / (depth * octaves * 0.6931);  // The slope of code_of(); that is ln 2.

  vec4 sum = own;
  float weights = 1.0;
  vec2 last = own.xx;  // The depth is followed outwards, so that a slope stays within range.
  for (int index = 1; index <= taps; ++index) {
    float share = float(index) / float(taps);
    ivec2 offset = ivec2(axis * round(share * pixels));
    vec4 before = tap(pixel - offset);
    vec4 after = tap(pixel + offset);
    vec2 codes = vec2(before.x, after.x);
    float range = (2.5 * ball_radius + 3.0 * reach / float(taps)) * per_radius;
    bvec2 behind = greaterThan(codes, last + range);
    float weight = any(lessThan(codes, last - range)) ? 0.0 : exp(-3.0 * share * share);
    // Past an edge, the other side's slope is carried on.
    vec2 rounded = 2.0 * own.x - mix(codes, own.xx, behind).yx + 1.5 * ball_radius * per_radius;
    sum += weight * ((behind.x ? vec4(rounded.x, own.yzw) : before) + (behind.y ? vec4(rounded.y, own.yzw) : after));
    weights += 2.0 * weight;
    if (weight > 0.0) last = mix(codes, last, behind);
  }
  return sum / weights;
}
