// A particle's extras, from the two words that snapshot/layout.hpp describes.

#include "common/srgb.glsl"

// These two are always built in as constants.
uniform int has_extras;
uniform int particle_shape;

uniform usamplerBuffer extras;
uniform int first_extras;
uniform float streak_length;  // In radii, at the top speed.

// As in render::ParticleShape.
const int round_shape = 0;
const int dart_shape = 1;
const int streak_shape = 2;

const float dart_reach = 2.6;  // From a dart's middle to its point, in radii of the ball that it stands for.

struct Extras {
  vec3 colour;  // As a display takes it.
  float size;
  vec3 heading;
  float speed;  // In top speeds.
};

Extras extras_of(uint index) {
  if (has_extras == 0) return Extras(vec3(1.0), 1.0, vec3(1.0, 0.0, 0.0), 0.0);
  uvec2 words = texelFetch(extras, first_extras + int(index)).xy;
  vec2 place = vec2(uvec2(words.y, words.y >> 11) & 2047u) / 1023.0 - 1.0;
  float height = 1.0 - abs(place.x) - abs(place.y);
  if (height < 0.0) place = (1.0 - abs(place.yx)) * (2.0 * step(0.0, place) - 1.0);
  float root = float(words.x >> 24) / 128.0;
  return Extras(colour_in(words.x), exp2(float(words.y >> 22) / 64.0 - 8.0), normalize(vec3(place, height)),
                root * root);
}

// From the middle of a dart or a streak to its front end, in radii. `radius` is that of its ball.
vec3 half_length_of(Extras own, float radius) {
  return own.heading * (particle_shape == dart_shape ? dart_reach * radius : streak_length * own.speed / 2.0);
}
