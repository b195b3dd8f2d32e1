#include "light/sprite.glsl"

// What a streak gives the point `pixel`: its sprite's light, as near as that passes.
vec3 streak_light(vec4 ends, float radius, vec4 peak, vec2 pixel) {
  vec2 along = ends.zw - ends.xy;
  vec2 passing = ends.xy + along * clamp(dot(pixel - ends.xy, along) / dot(along, along), 0.0, 1.0);
  return light_at(peak, (pixel - passing) / radius);
}
