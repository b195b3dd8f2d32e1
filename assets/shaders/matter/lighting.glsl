// The lighting of solids: one key light that casts shadows, lamps for reflections, and a pool of light on a floor
// that fades into the backdrop.

#include "common/tone.glsl"
#include "common/view.glsl"
#include "matter/scenery.glsl"

uniform sampler2D shadow_map;
uniform mat4 to_shadow_map;  // Gives a place on the map in xy / w, and in z the depth past the scenery's middle.
uniform float shadow_texel;  // In radii.
uniform vec3 to_key;
uniform float scenery_radius;
uniform float exposure;
uniform int highlighted;  // An obstacle.

// In linear light. A warm key against a cool sky makes shadows differ in hue as well as in brightness.
const vec3 key_light = vec3(2.25, 2.04, 1.74);
const vec3 sky_light = vec3(0.44, 0.56, 0.80);
const vec3 floor_colour = vec3(0.040, 0.052, 0.078);
const vec3 tile_colour = vec3(0.22, 0.26, 0.32);  // Of a tank's bottom.
// The choices of an obstacle's `colour`: clay, stone, sand, wood, white, red, yellow, green and blue.
const vec3 obstacle_colours[9] = vec3[](vec3(0.46, 0.29, 0.18), vec3(0.25, 0.25, 0.25), vec3(0.50, 0.40, 0.25),
                                        vec3(0.50, 0.27, 0.10), vec3(0.70, 0.70, 0.68), vec3(0.62, 0.045, 0.03),
                                        vec3(0.80, 0.48, 0.03), vec3(0.04, 0.30, 0.12), vec3(0.03, 0.12, 0.50));
const int stone = 1;
const int sand = 2;
const int wood = 3;

vec3 backdrop(vec3 ray) {
  return mix(vec3(0.010, 0.015, 0.028), vec3(0.003, 0.005, 0.011), smoothstep(0.0, 0.4, abs(ray.z)));
}

// What a mirror sees.
vec3 surroundings(vec3 ray) {
  vec2 around = ray.xy * inversesqrt(dot(ray.xy, ray.xy) + 1e-6);
  float side = -around.y * (4.0 * around.y * around.y - 3.0);  // Three lamps, around the scenery.
  // Each is two strips in a soft halo, which draw a wave's contours.
  vec2 strips = 1.0 - smoothstep(0.008, 0.03, abs(ray.z - vec2(0.56, 0.68)));
  float halo = smoothstep(0.25, 0.6, ray.z) * (1.0 - smoothstep(0.62, 1.0, ray.z));
  float lamps = smoothstep(0.55, 0.95, side) * (strips.x + 1.4 * strips.y) + 0.11 * halo * smoothstep(-0.6, 1.0, side);
  return mix(floor_colour, 0.7 * sky_light, smoothstep(-0.1, 0.6, ray.z)) + vec3(12.0, 14.0, 16.5) * lamps;
}

// Schlick's approximation of the share of light that is reflected.
float fresnel(float facing, float head_on) {
  float grazing = 1.0 - clamp(facing, 0.0, 1.0);
  return mix(head_on, 1.0, grazing * grazing * grazing * grazing * grazing);
}

// The share of the key light that arrives. Chebyshev's bound on the blurred depths keeps a surface from shading itself.
vec3 key_share(vec3 point, vec3 normal) {
  vec4 mapped = to_shadow_map * vec4(point + 1.5 * shadow_texel * normal, 1.0);
  vec4 met = textureLod(shadow_map, mapped.xy / max(mapped.w, 1e-3), 0.0);
  vec3 means = met.yzw / max(met.x, 1e-4);
  float variance = max(means.y - means.x * means.x, 0.0) + shadow_texel * shadow_texel;
  float behind = max(mapped.z - means.x, 0.0);
  float hidden = met.x * (1.0 - smoothstep(0.1, 1.0, variance / (variance + behind * behind)));
  vec3 through_water = exp(-0.35 - min(behind / scenery_radius, 0.4) * vec3(5.0, 1.5, 0.9));
  return mix(vec3(1.0), through_water * (1.0 - means.z), hidden);
}

// Ambient occlusion: the share of the sky that a point on `what` sees past the floor and the obstacles.
float openness(vec3 point, vec3 normal, int what) {
  float reach = 0.1 * scenery_radius;
  float open = 1.0;
  for (int index = 0; index < first_mesh; ++index) {
    if (index != what) open *= 1.0 - 0.5 * exp(-3.0 * distance_to_obstacle(point, index) / reach);
  }
  for (int index = first_mesh; index < obstacles; ++index) {
    Obstacle mesh = obstacle_at(index);
    float gap = max(distance_to_mesh(mesh, (point - mesh.centre) * mesh.axes), 0.0);
    if (index != what) open *= 1.0 - 0.5 * exp(-3.0 * gap / reach);
  }
  float near_floor = box_kind > 0 ? exp(-3.0 * max(point.z - box_low.z, 0.0) / reach) : 0.0;
  return open * (1.0 - 0.4 * near_floor * (1.0 - max(normal.z, 0.0)));
}

// `ray` has a length of 1.
vec3 lit(vec3 colour, float gloss, vec3 point, vec3 normal, vec3 ray, float open) {
  vec3 key = key_light * key_share(point, normal);
  float facing = max(-dot(normal, ray), 0.0);
  vec3 fill = mix(0.5 * tile_colour, sky_light, 0.5 + 0.5 * normal.z) + 0.16 * facing;
  // Light that enters a crevice bounces there, and comes out with more of the colour.
  vec3 reaching = open + (1.0 - open) * open * colour;
  vec3 diffuse = colour * (key * max(dot(normal, to_key), 0.0) * mix(0.55, 1.0, open) + fill * reaching);
  float glint = pow(max(dot(normal, normalize(to_key - ray)), 0.0), 12.0 + 70.0 * gloss);
  return diffuse + gloss * (0.7 * glint * key +
                            open * open * min(fresnel(facing, 0.025), 0.12) * surroundings(reflect(ray, normal)));
}

// Squares, which fade where they are too small to see.
float chequer(vec2 point, float blur) {
  vec2 wave = abs(fract(point / 2.0 + 0.25) - 0.5) * 2.0 - 0.5;
  vec2 sides = clamp(wave / (blur + 1e-4), -1.0, 1.0) * max(1.0 - blur, 0.0);
  return sides.x * sides.y;
}

// The colour and the gloss. A wooden box is a crate, with planks and a frame, and stone is laid in blocks.
vec4 surface_of(int index, vec3 point, vec3 normal) {
  Obstacle obstacle = obstacle_at(index);
  vec3 own = (point - obstacle.centre) * obstacle.axes;
  vec3 along_face = 1.0 - abs(normal * obstacle.axes);
  float shade = 1.0;
  if (obstacle.colour == wood && is(obstacle, box_shape)) {
    vec3 framed = along_face * smoothstep(0.72, 0.76, abs(own) / obstacle.size);
    float across = along_face.z > 0.5 ? own.z / obstacle.size.z : own.y / obstacle.size.y;
    float planks = 0.7 + 0.3 * smoothstep(0.0, 0.12, abs(fract(2.7 * across + 0.5) - 0.5));
    shade = mix(planks, 0.55, max(framed.x, max(framed.y, framed.z)));
  }
  if (obstacle.colour == stone && is(obstacle, box_shape)) {
    vec3 blocks = own / (scenery_radius * vec3(0.07, 0.07, 0.035));
    blocks.xy += 0.5 * floor(blocks.z) * along_face.z;
    vec3 joints = along_face * (1.0 - smoothstep(0.0, 0.05, 0.5 - abs(fract(blocks) - 0.5)));
    float grain = fract(sin(dot(floor(blocks) * step(0.5, along_face), vec3(12.9, 78.2, 37.7))) * 437.5);
    shade = (0.85 + 0.3 * grain) * (1.0 - 0.4 * max(joints.x, max(joints.y, joints.z)));
  }
  bool rough = obstacle.colour == stone || obstacle.colour == sand || obstacle.colour == wood;
  return vec4(index == highlighted ? vec3(1.0, 0.55, 0.10) : shade * obstacle_colours[obstacle.colour],
              rough ? 0.1 : 0.5);
}

// The light from where a ray of length 1 has met the scenery, or else a ball of that colour and gloss. Under water the
// panes are mirrors, so the tiles seem to go on.
vec3 light_from(Hit hit, vec3 from, vec3 ray, float open, vec4 ball, float submerged) {
  if (hit.what == nothing) return backdrop(ray);
  vec3 point = from + hit.distance * ray;
  vec2 from_middle = (point.xy - (box_low.xy + box_high.xy) / 2.0) / scenery_radius;
  float blur = 6.0 * distance(point, eye) / (focal_length * scenery_radius * max(abs(ray.z), 0.02));
  bool on_floor = hit.what == ground;
  vec2 inside = min(point.xy - box_low.xy, box_high.xy - point.xy);
  float tiled =
      box_kind == 2 ? clamp(0.5 + 8.0 * min(inside.x, inside.y) / (blur * scenery_radius), submerged, 1.0) : 0.0;
  vec3 flooring =
      mix(floor_colour, tile_colour, tiled) * (1.0 + mix(0.07, 0.16, tiled) * chequer(12.0 * from_middle, 1.5 * blur));
  vec4 surface = hit.what == a_ball ? ball : vec4(flooring, 0.0);
  if (obstacles > 0 && hit.what >= 0) surface = surface_of(hit.what, point, hit.normal);
  vec3 light = lit(surface.rgb, surface.a, point, hit.normal, ray, open * openness(point, hit.normal, hit.what));
  return on_floor ? mix(backdrop(ray), light, max(exp(-0.6 * dot(from_middle, from_middle)), 0.8 * tiled)) : light;
}

vec4 display_colour(vec3 light, ivec2 pixel) {
  return vec4(tone_map(exposure * light) + (dither_at(pixel) - 0.5) / 255.0, 1.0);
}
