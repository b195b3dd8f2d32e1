// A speck of spray beside a particle. Its trait is high where it is fast and has few neighbours; more of its copies
// then show, and farther out.

#include "light/sprite.glsl"
#include "matter/scenery.glsl"

uniform sampler2D surface;
uniform float ball_radius;
uniform float copies;

Sprite sprite_of(Particle particle, uint index, uint copy) {
  float spray = float(particle.trait) / 15.0;
  uint seed = 256u * index + 4u * copy;
  float strength = min(4.0 * (spray - (float(copy) + noise(seed)) / copies), 1.0);
  if (strength <= 0.0) return round_sprite(vec3(0.0), 0.0, vec4(0.0));

  vec3 aside = vec3(noise(seed + 1u), noise(seed + 2u), noise(seed + 3u)) - 0.5;
  vec3 point = particle.position + aside * ball_radius * (2.0 + 7.0 * spray * noise(seed + 64u));
  if (box_kind > 0) point = clamp(point, box_low, box_high);
  vec3 centre = in_view(point);
  vec2 place = 0.5 + focal_length * centre.xy / (max(centre.z, nearest) * canvas);
  float under = centre.z - depth_of(textureLod(surface, place, 0.0).x);
  strength *= meet_obstacles(eye, point - eye).distance < 0.999 ? 0.0 : exp(-max(under, 0.0) / (6.0 * ball_radius));

  float wanted =
      min((0.2 + 0.7 * pow(noise(~seed), 3.0)) * ball_radius * focal_length / max(centre.z, nearest), canvas.y / 130.0);
  float width = max(wanted, 2.5);
  return round_sprite(centre, width, vec4(1.6 * strength * wanted * wanted / (width * width), 0.0, 0.0, 0.0));
}
