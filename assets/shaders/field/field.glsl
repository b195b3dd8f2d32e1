// A field's cells, each pixel the mean of those under it, with the particles over them.

#include "common/canvas.glsl"
#include "common/noise.glsl"
#include "common/ramp.glsl"
#include "common/srgb.glsl"

uniform usamplerBuffer words;
uniform int first_word;
uniform int is_colour;
uniform vec2 cells;
// These three are in cells: the place under the middle of the picture, a pixel's size, and that of what it averages.
uniform vec2 middle;
uniform vec2 per_pixel;
uniform vec2 filter_width;
uniform int taps;  // Each way.

uniform sampler2D particles;
uniform int cover;  // What they are.
const int no_particles = 0;
const int light = 1;

const vec3 surround = vec3(0.016, 0.024, 0.047);  // As a display takes it, as are the next two.
const vec3 not_a_number = vec3(1.0, 0.0, 1.0);    // No map has it.
const float sky_level = 0.03;                     // Stars are drawn on a sky that is no brighter than this.

// What can be averaged. For colours that is about their light. Otherwise it is the place along the map, and whether
// the cell is a number.
vec3 value_at(ivec2 cell) {
  cell = clamp(cell, ivec2(0), ivec2(cells) - 1);
  uint word = texelFetch(words, first_word + cell.y * int(cells.x) + cell.x).x;
  if (is_colour != 0) return colour_in(word) * colour_in(word);
  bool number = (word & 0x7FFFFFFFu) <= 0x7F800000u;  // Some compilers take isnan() to be always false.
  return number ? vec3(clamp(uintBitsToFloat(word), 0.0, 1.0), 1.0, 0.0) : vec3(0.0);
}

vec3 colour_around(vec2 place) {
  vec2 low = place - filter_width / 2.0;
  vec2 high = place + filter_width / 2.0;
  // A tap is a cell, unless there are too few of them. It then stands for several, and reads one at random. A
  // regular choice would turn fine stripes into broad ones.
  vec2 first = floor(low);
  vec2 stride = max((ceil(high) - first) / float(taps), 1.0);
  bool sampled = any(greaterThan(stride, vec2(1.0)));
  vec3 sum = vec3(0.0);
  float weights = 0.0;
  for (int row = 0; row < taps; ++row) {
    for (int column = 0; column < taps; ++column) {
      vec2 start = first + vec2(column, row) * stride;
      vec2 overlap = max(min(start + stride, high) - max(start, low), 0.0);
      vec2 cell = start + 0.5;
      if (sampled) {
        uint seed = 2u * (uint(int(start.x)) + 65537u * uint(int(start.y)));
        cell = start + stride * vec2(noise(seed), noise(seed + 1u));
      }
      sum += overlap.x * overlap.y * value_at(ivec2(floor(cell)));
      weights += overlap.x * overlap.y;
    }
  }
  vec3 mean = sum / max(weights, 1e-12);
  if (is_colour != 0) return sqrt(mean);
  return mix(not_a_number, to_display(colour_of(mean.x / max(mean.y, 1e-6))), mean.y);
}

vec4 shade(ivec2 pixel) {
  vec2 place = middle + (vec2(pixel) + 0.5 - canvas / 2.0) * vec2(per_pixel.x, -per_pixel.y);
  bool inside = all(greaterThanEqual(place, vec2(0.0))) && all(lessThan(place, cells));
  vec3 colour = surround;
  if (inside) colour = colour_around(place);
  if (cover == no_particles) return vec4(colour, 1.0);

  vec4 over = texelFetch(particles, pixel, 0);
  if (cover == light) {
    // A star hides as much as it is bright, so that it keeps its colour over a pale field.
    over.rgb = max(over.rgb - sky_level, 0.0) / (1.0 - sky_level);
    over.a = max(over.r, max(over.g, over.b));
  }
  return vec4(over.rgb + (1.0 - over.a) * colour, 1.0);
}
