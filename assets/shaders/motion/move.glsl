// A particle's move from one snapshot to a later one. It needs no velocity, which a user's kernel may leave unset.

#include "common/snapshot.glsl"

uniform vec3 wrap_low;  // Of a periodic box. Its size is 0 where there is none.
uniform vec3 wrap_size;
uniform float time_ratio;  // The move's time over that of the move before it. 0 if there was none.

// A kernel may put a particle somewhere else, as when it respawns it or wraps it itself. Such a jump is told by its
// length, in radii: it can be seen, and is many times what the particle's last move leads one to expect.
const float shortest_jump = 0.05;
const float shortest_first_jump = 0.5;  // With no last move to judge by, only a long one counts.
const float jump_factor = 8.0;  // Less would take a close encounter for a jump, and more would miss short jumps.

vec3 shortest_way(vec3 from, vec3 to) {
  return wrap_size.x > 0.0 ? to - from - wrap_size * round((to - from) / wrap_size) : to - from;
}

struct Move {
  vec3 offset;
  bool jump;
};

Move move_of(vec3 before, vec3 from, vec3 to) {
  vec3 offset = shortest_way(from, to);
  float expected = time_ratio * length(shortest_way(before, from));
  bool absent = min(from.z, to.z) < absent_below;
  return Move(offset, absent || length(offset) > (time_ratio > 0.0 ? max(shortest_jump, jump_factor * expected)
                                                                   : shortest_first_jump));
}
