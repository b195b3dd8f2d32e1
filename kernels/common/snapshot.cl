// Packs particles into the 8 bytes each that snapshot/layout.hpp describes, in the order of their ids.

// Where tones and traits come from, as in sim/solver/snapshot_packer.cpp.
#define TONE_OWN 0
#define TONE_SPEED 1
#define TONE_FIELD 2
#define TONE_SPECIES 3
#define TRAIT_POPULATION 0
#define TRAIT_RADIUS 1

// `frame` is the centre, and in w one over the radius. `sources` is the tone's and the trait's, and the count of
// species. `strides` is the stride and the component of `field`, and then of `emptiness`. `scales` is the scale and the
// offset of the tone, and then of the trait. Any of `id` to `emptiness` may be null.
kernel void pack_snapshot(global const real4* position, global const real4* velocity, global const ushort* look,
                          global uint2* packed, uint count, global const uint* id, global const float* own_tone,
                          global const real* field, global const real* emptiness, real4 frame, uint4 sources,
                          uint4 strides, real4 scales) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint particle = id ? id[i] : i;
  const uint bits = look[particle];

  real value;
  switch (sources.x) {
    case TONE_OWN: value = own_tone ? own_tone[i] : (bits & 0xFFu) / 255.0f; break;
    case TONE_SPEED: value = length(velocity[i].xyz); break;
    case TONE_FIELD: value = field[(size_t)strides.x * i + strides.y]; break;
    default: value = particle % sources.z;
  }
  const uint tone = min(convert_uint_sat_rte(63 * (float)(value * scales.x + scales.y)), 63u);

  uint trait = (bits >> 8) & 15u;
  if (sources.y != TRAIT_POPULATION) {
    const real share = sources.y == TRAIT_RADIUS ? cbrt(position[i].w) * scales.z + scales.w
                                                 : (emptiness[(size_t)strides.z * i + strides.w] - 0.4f) / 0.5f *
                                                       fmin(length(velocity[i].xyz) * scales.z, (real)1);
    trait = min(convert_uint_sat_rte(15 * (float)share), 15u);
  }

  const float3 offset = clamp(convert_float3((position[i].xyz - frame.xyz) * frame.w), -1e6f, 1e6f);
  const float3 squeezed = offset / (fabs(offset) + 1.0f);
  const uint3 q = min(convert_uint3_sat((squeezed + 1.0f) * 131072.0f), (uint3)(262143));
  packed[particle] = (uint2)(q.x | (q.z << 18), q.y | ((q.z >> 14) << 18) | (tone << 22) | (trait << 28));
}
