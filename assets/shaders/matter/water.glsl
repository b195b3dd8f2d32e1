// Water over the scenery: it bends and absorbs the light from behind, mirrors the lamps, and foams.

#include "matter/ball_colour.glsl"
#include "matter/glass.glsl"

uniform sampler2D surface;
uniform sampler2D thickness;
uniform sampler2D spray;
uniform float ball_radius;
uniform bool shows_quantity;  // It shows its tones, or its true colours.

// For each radius of the scenery, and not each metre, so that a tank of any size looks deep. Red is absorbed first.
const vec3 absorption = vec3(15.0, 3.4, 1.7);
const vec3 scattering = vec3(0.002, 0.075, 0.150);
const vec3 foam_colour = vec3(0.78, 0.95, 1.08);

vec3 surface_at(ivec2 pixel) {
  return ray_through(vec2(pixel) + 0.5) * depth_of(texelFetch(surface, clamp(pixel, ivec2(0), ivec2(canvas) - 1), 0).x);
}

// At an edge, from the side that is on the same sheet.
vec3 slope(ivec2 pixel, vec3 here, ivec2 axis) {
  vec3 ahead = surface_at(pixel + axis) - here;
  vec3 behind = here - surface_at(pixel - axis);
  bool even = abs(ahead.z - behind.z) < ball_radius;
  return even ? ahead + behind : abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

vec4 shade(ivec2 pixel) {
  vec3 sight = normalize(ray_through(vec2(pixel) + 0.5));
  vec3 ray = sight * to_view;
  Hit hit = meet_scenery(eye, ray);
  vec4 water = texelFetch(surface, pixel, 0);
  float to_water = depth_of(water.x) / sight.z;

  // Balls bulge through the tank's walls. Water against a pane is flat, and there is none outside it.
  Span tank = through_tank(eye, ray);
  bool walled = box_kind == 2;
  float pressed = walled && tank.enter > 0.0
                      ? 1.0 - smoothstep(0.4, 1.6, (to_water - tank.enter) * -dot(ray, tank.normal) / ball_radius)
                      : 0.0;
  if (walled) to_water = max(to_water, tank.enter);
  bool wet = water.x < 1.0 && to_water < hit.distance && (!walled || tank.enter < tank.leave);

  vec3 from = eye;
  vec3 onward = ray;
  vec3 normal = -ray;
  vec2 amounts = vec2(0.0);
  if (wet) {
    vec3 here = surface_at(pixel);
    normal = normalize(cross(slope(pixel, here, ivec2(0, 1)), slope(pixel, here, ivec2(1, 0)))) * to_view;
    normal = normalize(mix(normal, tank.normal, pressed));
    amounts = textureLod(thickness, place_of(pixel), 0.0).xy;
    amounts.x = min(amounts.x + 0.5 * ball_radius, hit.distance - to_water);
    from = eye + to_water * ray;
    // A thin sheet's second face undoes most of what its first has bent. 0.75 is air's index over water's.
    onward = normalize(mix(ray, refract(ray, normal, 0.75), 0.7 * smoothstep(0.0, 0.15 * scenery_radius, amounts.x)));
  }
  Hit beyond = hit;
  if (wet) beyond = meet_scenery(from, onward);
  vec3 light = light_from(beyond, from, onward, 1.0, vec4(0.0), smoothstep(0.0, 0.06 * scenery_radius, amounts.x));

  if (wet) {
    vec3 key = key_light * key_share(from + 2.0 * ball_radius * to_key, normal);
    vec3 diffuse = key * (0.35 + 0.4 * max(dot(normal, to_key), 0.0)) + sky_light * (0.75 + 0.25 * normal.z);
    float path = amounts.x / scenery_radius + 0.02;
    light = light * exp(-path * absorption) +
            scattering * diffuse * (1.0 - exp(-5.0 * path)) * exp(-0.22 * path * absorption);
    if (shows_quantity) light = mix(light, ball_colour(pixel, water.w) * diffuse * 0.8, 0.9);

    float mirrored = min(fresnel(-dot(normal, ray), 0.03), 0.6) * (1.0 - 0.8 * pressed);
    float glint = pow(max(dot(normal, normalize(to_key - ray)), 0.0), 300.0);
    light = mix(light, surroundings(reflect(ray, normal)), mirrored) + 2.5 * glint * key;
    float foam = 1.0 - exp(-2.0 * water.y * water.y - 14.0 * amounts.y / scenery_radius);
    light = mix(light, foam_colour * (diffuse + 0.25), foam * (shows_quantity ? 0.3 : 0.85));
  }
  light = mix(light, 2.6 * foam_colour, (1.0 - exp(-texelFetch(spray, pixel, 0).x)) * (shows_quantity ? 0.4 : 1.0));
  return display_colour(behind_glass(light, ray, wet ? to_water : hit.distance), pixel);
}
