// Packs particles into the 8 bytes each that snapshot/layout.hpp describes.

// `frame` is the centre, and in w one over the radius.
kernel void pack_snapshot(global const real4* position, global const ushort* look, global uint2* packed, uint count,
                          real4 frame) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float3 offset = clamp(convert_float3((position[i].xyz - frame.xyz) * frame.w), -1e6f, 1e6f);
  const float3 squeezed = offset / (fabs(offset) + 1.0f);
  const uint3 q = min(convert_uint3_sat((squeezed + 1.0f) * 131072.0f), (uint3)(262143));
  packed[i] = (uint2)(q.x | (q.z << 18), q.y | ((q.z >> 14) << 18) | ((uint)look[i] << 22));
}
