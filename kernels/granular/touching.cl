// Lists the grains that touch one, in sorted order. They are worked out afterwards, so that the work-items of a GPU do
// the costly part together. A sorted position has the grain's radius in w.

#define MOST_TOUCHING 64

// Past MOST_TOUCHING they are only counted.
INLINE void list_if_touching(uint* listed, uint* found, real4 here, real4 there, uint j, bool is_other) {
  const real3 d = there.xyz - here.xyz;
  const real apart = there.w + here.w;
  const bool touching = (mad(d.x, d.x, mad(d.y, d.y, d.z * d.z)) < apart * apart) & is_other;
  if (touching) listed[*found % MOST_TOUCHING] = j;
  *found += touching;
}

#ifdef OVERLAP_READS

#define READ_AT_ONCE 4  // Most runs are no longer.

// A grain has so few candidates that its time goes in waiting for each read. So this asks for the bounds of all the
// runs together, and then for several candidates together. A row is at least a reach wide, which makes nine runs.
INLINE uint list_touching(uint* listed, uint i, SubstepGrid grid, global const uint* starts,
                          global const real4* sorted_position) {
  const real4 here = sorted_position[i];
  SubstepSweep sweep = substep_sweep(grid, here.xyz);
  uint2 runs[9];
#pragma unroll
  for (int index = 0; index < 9; ++index) {
    const int2 row = sweep.low + (int2)(index % 3, index / 3);
    sweep.at.yz = min(row, sweep.high);
    substep_find_run(&sweep, grid, starts);
    runs[index] = (uint2)(sweep.first, (row.x <= sweep.high.x) & (row.y <= sweep.high.y) ? sweep.end : 0);
  }
  uint found = 0;
#pragma unroll
  for (int index = 0; index < 9; ++index) {
    const uint end = runs[index].y;
#pragma unroll 1
    for (uint first = runs[index].x; first < end; first += READ_AT_ONCE) {
      real4 others[READ_AT_ONCE];
#pragma unroll
      for (uint k = 0; k < READ_AT_ONCE; ++k) others[k] = sorted_position[min(first + k, end - 1)];
#pragma unroll
      for (uint k = 0; k < READ_AT_ONCE; ++k)
        list_if_touching(listed, &found, here, others[k], first + k, (first + k < end) & (first + k != i));
    }
  }
  return found;
}

#else

INLINE uint list_touching(uint* listed, uint i, SubstepGrid grid, global const uint* starts,
                          global const real4* sorted_position) {
  const real4 here = sorted_position[i];
  uint found = 0;
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, here.xyz) {
    list_if_touching(listed, &found, here, sorted_position[j], j, j != i);
  }
  return found;
}

#endif
