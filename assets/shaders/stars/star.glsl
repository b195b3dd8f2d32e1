// What a particle looks like as a star.

#include "common/ramp.glsl"
#include "light/sprite.glsl"

uniform float light;       // Of an ordinary star, in exposure times square radii.
uniform vec2 width_range;  // In pixels.
uniform float width_scale;
uniform float glow_width;  // In radii. 0 draws the stars themselves, whose width follows their light.
uniform bool populated;    // The traits are populations.
uniform bool tinted;       // Populations have colours of their own.
uniform bool true_colours;
uniform bool varied;        // Stars differ in brightness.
uniform float body_radius;  // Of the ball that a dart stands for.

// In pixels. A sprite's cost goes with the square of its length, and drivers limit a point's size, some to 255.
const float longest_reach = 64.0;
const float widest_sized = 160.0;

const uint nebula = 1u;
// In the order of snapshot::Population: the light of the star, and of its glow.
const vec2 weights[6] =
    vec2[](vec2(1.0), vec2(2.0, 1.8), vec2(0.12, 0.02), vec2(0.3), vec2(2.0, 3.0), vec2(0.25, 0.03));

// Spreads `flux` over a dart or a streak. `sprite` is the round one that it takes the place of.
Sprite along_velocity(Sprite sprite, Extras own, vec3 flux) {
  float radius = body_radius * width_scale * own.size;
  float pixels_per_radius = focal_length / max(sprite.centre.z, nearest);
  vec3 ahead = to_view * half_length_of(own, radius);
  vec2 axis = pixels_per_radius * (ahead.xy - sprite.centre.xy * ahead.z / max(sprite.centre.z, nearest));
  float reach = length(axis);
  if (particle_shape == dart_shape) {
    // A far dart is drawn larger than it is, and a near one smaller, in proportion.
    float drawn = clamp(radius * pixels_per_radius, 1.0, longest_reach / dart_reach);
    reach *= drawn / (radius * pixels_per_radius);
    sprite.width = 2.0 * drawn;
  } else {
    sprite.width = max(sprite.width / 2.0, 2.0);  // A round star's light is mostly in its core.
  }
  reach = max(min(reach, longest_reach), sprite.width / 2.0);
  sprite.axis = reach * (length(axis) > 1e-6 ? normalize(axis) : vec2(1.0, 0.0));
  sprite.peak = vec4(flux / (outline_coverage * 2.0 * reach * sprite.width), 0.0);
  sprite.peak.rgb *= min(12.0 / max(max(sprite.peak.r, sprite.peak.g), max(sprite.peak.b, 1e-6)), 1.0);
  return sprite;
}

Sprite sprite_of(Particle particle, uint index, uint copy) {
  Sprite sprite = round_sprite(in_view(particle.position), 0.0, vec4(0.0));
  Extras own = extras_of(index);

  uint population = populated ? min(particle.trait, 5u) : 0u;
  bool glowing = glow_width > 0.0;
  float tone = float(particle.tone) / 63.0;
  vec3 colour = population == nebula && tinted ? vec3(1.0, 0.13, 0.30) : colour_of(tone);
  if (has_extras != 0 && true_colours) colour = from_display(own.colour);
  float weight = glowing ? weights[population].y : weights[population].x;
  // Most stars are faint and a few are bright. The mean stays near 1.
  if (varied && !glowing) weight *= 0.3 * pow(noise(index + 1u) + 0.0005, -0.8);

  float pixels_per_radius = focal_length / max(sprite.centre.z, nearest);
  float flux = light * weight * pixels_per_radius * pixels_per_radius;
  float width = glowing ? glow_width * pixels_per_radius * (population == nebula ? 0.4 : 1.0) : 3.2 * sqrt(flux);
  sprite.width = clamp(width * width_scale, width_range.x, width_range.y);
  // A wide star keeps a core of about a pixel, with a skirt around it. `coverage` fits the profile's mean over
  // its square.
  float sharpness = glowing ? 0.0 : max(0.3 * sprite.width * sprite.width / (width_scale * width_scale) - 2.0, 0.0);
  float coverage = plain_coverage * pow(1.0 + 0.3 * sharpness, -0.66);
  // A particle next to the camera dims, so as not to flash.
  sprite.peak = vec4(colour * min(flux / (coverage * sprite.width * sprite.width), glowing ? 0.6 : 12.0), sharpness);
  if (has_extras == 0) return sprite;

  // A size scales the light by its square: through the width, or where that meets a limit, through the peak.
  float wanted = sprite.width * own.size;
  if (!glowing) sprite.width = clamp(wanted, 2.0, widest_sized);
  sprite.peak.rgb *=
      glowing ? min(own.size * own.size, 16.0) : min(wanted * wanted / (sprite.width * sprite.width), 1.0);
  if (particle_shape != round_shape) sprite = along_velocity(sprite, own, colour * flux * own.size * own.size);
  if (is_absent(particle)) sprite.width = 0.0;
  return sprite;
}
