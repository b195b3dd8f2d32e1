// Packs particles into the 8 bytes each that snapshot/layout.hpp describes, in the order of their ids.

// `frame` is the centre, and in w one over the radius. `id` and `tone` may be null. If `per_speed` is not 0, tones
// come from speeds.
kernel void pack_snapshot(global const real4* position, global const real4* velocity, global const ushort* look,
                          global const uint* id, global const float* tone, global uint2* packed, uint count,
                          real4 frame, real per_speed) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint particle = id ? id[i] : i;
  uint bits = look[particle];
  if (tone || per_speed != 0) {
    const float shade = per_speed != 0 ? (float)(length(velocity[i].xyz) * per_speed) : tone[i];
    bits = (bits & 0x300u) | convert_uchar_sat_rte(255.0f * shade);
  }
  const float3 offset = clamp(convert_float3((position[i].xyz - frame.xyz) * frame.w), -1e6f, 1e6f);
  const float3 squeezed = offset / (fabs(offset) + 1.0f);
  const uint3 q = min(convert_uint3_sat((squeezed + 1.0f) * 131072.0f), (uint3)(262143));
  packed[particle] = (uint2)(q.x | (q.z << 18), q.y | ((q.z >> 14) << 18) | (bits << 22));
}
