// A particle between two snapshots.

#include "motion/move.glsl"

uniform float share;  // 0 at the first, and 1 at the second.

uint between(uint from, uint to) {
  return uint(mix(float(from), float(to), share) + 0.5);
}

uvec2 blend(uvec2 before_words, uvec2 from_words, uvec2 to_words) {
  Particle from = unpack(from_words);
  Particle to = unpack(to_words);
  Move move = move_of(unpack(before_words).position, from.position, to.position);
  if (move.jump) return share < 0.5 ? from_words : to_words;

  vec3 position = from.position + share * move.offset;
  bool wraps = any(greaterThan(abs(to.position - from.position), wrap_size / 2.0)) && wrap_size.x > 0.0;
  if (wraps) position = wrap_low + mod(position - wrap_low, wrap_size);
  // A tone that goes round, as a heading does, must not pass through all the others on its way.
  bool tone_wraps = abs(int(to.tone) - int(from.tone)) > 32;
  uint tone = tone_wraps ? (share < 0.5 ? from.tone : to.tone) : between(from.tone, to.tone);
  return pack(Particle(position, tone, between(from.trait, to.trait)));
}
