// Makes a vertex the point that holds a sprite.

#include "light/sprite.glsl"

flat out vec4 peak;
flat out vec4 centre_and_axis;  // In pixels, as is the next.
flat out float half_width;

void emit(Sprite sprite) {
  gl_Position = clip_position(sprite);
  gl_PointSize = max(point_size(sprite), 1.0);
  peak = sprite.peak;
  centre_and_axis = vec4(pixel_of(sprite.centre), sprite.axis);
  half_width = sprite.width / 2.0;
}
