// `id` may be null.
kernel void watch_state(global const real4* position, global const real4* velocity, global const uint* id,
                        global uint* faults, uint count) {
  const uint i = get_global_id(0);
  if (i >= count || (all(isfinite(position[i])) && all(isfinite(velocity[i].xyz)))) return;
  raise_fault(faults, FAULT_NOT_FINITE, id ? id[i] : i);
}

// Copies the `bytes` that a particle has in an array which the solver has sorted.
kernel void probe_particle(global const uchar* array, uint bytes, global const uint* id, uint count, uint particle,
                           global uchar* reading, uint offset) {
  const uint i = get_global_id(0);
  if (i >= count || id[i] != particle) return;
  for (uint at = 0; at < bytes; ++at) reading[offset + at] = array[(size_t)i * bytes + at];
}
