// Packs particles into the words that snapshot/layout.hpp describes, in the order of their ids.

// Where tones and traits come from, as in sim/core/snapshot_packer.cpp.
#define TONE_OWN 0
#define TONE_SPEED 1
#define TONE_FIELD 2
#define TONE_SPECIES 3
#define TRAIT_POPULATION 0
#define TRAIT_RADIUS 1

// `velocity` is in top speeds. A particle at rest heads along x.
INLINE uint2 pack_extras(float3 colour, float size, float3 velocity) {
  const uint3 bytes = min(convert_uint3_sat_rte(255 * colour), (uint3)(255));
  const uint speed = min(convert_uint_sat_rte(128 * sqrt(length(velocity))), 255u);

  const float sum = fabs(velocity.x) + fabs(velocity.y) + fabs(velocity.z);
  const float3 heading = sum > 0 && isfinite(sum) ? velocity / sum : (float3)(1, 0, 0);
  const float2 unfolded = heading.z >= 0 ? heading.xy : copysign(1 - fabs(heading.yx), heading.xy);
  const uint2 place = convert_uint2_sat_rte(1023 * (unfolded + 1));

  const uint scale = min(convert_uint_sat_rte(512 + 64 * log2(size)), 1023u);
  return (uint2)(bytes.x | bytes.y << 8 | bytes.z << 16 | speed << 24, place.x | place.y << 11 | scale << 22);
}

// Positions are stored as (position - centre) * per_radius. A tone or a trait is its source's value times its scale
// plus its offset. `field` and `emptiness` each have a value at every so many reals, from their `component` on. Any of
// `id` to `real_size` may be null. Colours and sizes are in the order of the ids.
kernel void pack_snapshot(global const real4* position, global const real4* velocity, global const ushort* look,
                          global uint2* packed, uint count, global const uint* id, global const float* own_tone,
                          global const real* field, global const real* emptiness, global const float4* float_colour,
                          global const real4* real_colour, global const float* float_size, global const real* real_size,
                          uint field_stride, uint field_component, uint emptiness_stride, uint emptiness_component,
                          real4 centre, real4 per_radius, uint tone_source, uint species, real tone_scale,
                          real tone_offset, uint trait_source, real trait_scale, real trait_offset, uint hides_massless,
                          uint has_extras, real per_top_speed) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint particle = id ? id[i] : i;
  const float size = float_size ? float_size[particle] : real_size ? (float)real_size[particle] : 1.0f;
  if (has_extras) {
    float3 colour = 1;
    if (float_colour) colour = float_colour[particle].xyz;
    if (real_colour) colour = convert_float3(real_colour[particle].xyz);
    packed[(size_t)count + particle] = pack_extras(colour, size, convert_float3(velocity[i].xyz * per_top_speed));
  }
  if (!(size > 0) || (hides_massless && position[i].w == 0)) {
    packed[particle] = 0;
    return;
  }
  const uint bits = look[particle];

  real value;
  switch (tone_source) {
    case TONE_OWN: value = own_tone ? own_tone[i] : (bits & 0xFFu) / 255.0f; break;
    case TONE_SPEED: value = length(velocity[i].xyz); break;
    case TONE_FIELD: value = field[(size_t)field_stride * i + field_component]; break;
    default: value = particle % species;
  }
  const uint tone = min(convert_uint_sat_rte(63 * (float)(value * tone_scale + tone_offset)), 63u);

  uint trait = (bits >> 8) & 15u;
  if (trait_source != TRAIT_POPULATION) {
    // A solver with no `emptiness` keeps its own measure of spray beside the velocity.
    const real share = trait_source == TRAIT_RADIUS ? cbrt(position[i].w) * trait_scale + trait_offset
                       : !emptiness                 ? velocity[i].w
                                    : (emptiness[(size_t)emptiness_stride * i + emptiness_component] - 0.4f) / 0.5f *
                                          fmin(length(velocity[i].xyz) * trait_scale, (real)1);
    trait = min(convert_uint_sat_rte(15 * (float)share), 15u);
  }

  const float3 offset = clamp(convert_float3((position[i].xyz - centre.xyz) * per_radius.xyz), -1e6f, 1e6f);
  const float3 squeezed = offset / (fabs(offset) + 1.0f);
  const uint3 q = min(convert_uint3_sat((squeezed + 1.0f) * 131072.0f), (uint3)(262143));
  packed[particle] = (uint2)(q.x | (q.z << 18), q.y | ((q.z >> 14) << 18) | (tone << 22) | (trait << 28));
}
