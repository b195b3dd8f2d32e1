// Gathers a solver's figures into a row for each work-group: sums in the low half, and maxima in the high half.
// The file before this one defines tally_of(position, velocity, extra).

INLINE real8 add_tallies(real8 a, real8 b) {
  return (real8)(a.lo + b.lo, fmax(a.hi, b.hi));
}

kernel void tally(global const real4* position, global const real4* velocity, global const real4* extras,
                  global real8* rows, uint count) {
  local real8 parts[TALLY_GROUP];
  real8 total = 0;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
    total = add_tallies(total, tally_of(position[i], velocity[i], extras[i]));
  }
  parts[get_local_id(0)] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) > 0) return;
  for (uint part = 1; part < TALLY_GROUP; ++part) total = add_tallies(total, parts[part]);
  rows[get_group_id(0)] = total;
}
