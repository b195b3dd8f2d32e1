// `id` may be null.
kernel void watch_state(global const real4* position, global const real4* velocity, global const uint* id,
                        global uint* faults, uint count) {
  const uint i = get_global_id(0);
  if (i >= count || (all(isfinite(position[i])) && all(isfinite(velocity[i].xyz)))) return;
  raise_fault(faults, FAULT_NOT_FINITE, id ? id[i] : i);
}
