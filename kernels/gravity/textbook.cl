// The baseline that `substep bench` measures against: one body to a work-item, sources tiled through local memory.
// It kicks and then drifts, so it takes midpoints to midpoints. `count` must be a multiple of GROUP.
kernel void textbook_step(global const real4* position, global real4* next_position, global real4* velocity, uint count,
                          real softening2, real dt, real constant_dt) {
  local real4 staged[GROUP];
  const uint i = get_global_id(0);
  const real4 here = position[i];
  real3 pull = 0;
  for (uint base = 0; base < count; base += GROUP) {
    staged[get_local_id(0)] = position[base + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < GROUP; ++k) {
      const real3 d = staged[k].xyz - here.xyz;
      const real inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening2);
      pull += d * (staged[k].w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const real3 after = kick(velocity[i].xyz, pull, constant_dt);
  velocity[i] = (real4)(after, 0);
  next_position[i] = (real4)(here.xyz + after * dt, here.w);
}
