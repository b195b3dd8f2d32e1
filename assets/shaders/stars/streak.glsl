// A star's sprite, swept along its move since the last frame, so that its trail has no gaps.

#include "motion/move.glsl"
#include "stars/star.glsl"
#include "stars/trail_mark.glsl"

uniform sampler2D earlier;  // The trails so far...
uniform float kept;         // ...and the share of them that this frame keeps.

const float faintest_mark = 0.001;  // Less than a step of the display, on the empty sky.

struct Streak {
  vec4 ends;     // In pixels.
  float radius;  // 0 leaves it out.
  vec4 peak;
};

float level_of(vec3 colour) {
  return max(colour.r, max(colour.g, colour.b));
}

// In a crowd the trails outshine any one star, and most of the work can be left undone.
bool outshone(vec4 ends, float mark) {
  for (float along = 0.2; along < 0.9; along += 0.3) {
    if (kept * level_of(textureLod(earlier, mix(ends.xy, ends.zw, along) / canvas, 0.0).rgb) < mark) return false;
  }
  return true;
}

Streak streak_of(uvec2 before, uvec2 from, uvec2 to, uint index) {
  Particle particle = unpack(to);
  Sprite sprite = sprite_of(particle, index, 0u);
  Move move = move_of(unpack(before).position, unpack(from).position, particle.position);
  vec3 tail = in_view(particle.position - move.offset);
  Streak streak = Streak(vec4(pixel_of(tail), pixel_of(sprite.centre)), 0.0, sprite.peak);
  float mark = level_of(mark_of(sprite.peak.rgb));
  if (move.jump || !is_seen(sprite) || tail.z < nearest || mark < faintest_mark) return streak;
  float span = distance(streak.ends.xy, streak.ends.zw);
  if (span > 0.5 && span < canvas.x && !outshone(streak.ends, mark)) streak.radius = sprite.width / 2.0;
  return streak;
}
