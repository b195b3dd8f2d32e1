// A counting sort into cells. Atomics leave a cell's particles in any order, and sorted_place puts that right.

#define MOST_IN_A_CELL 1024

// With ABSENT_PARTICLES defined, those with no mass are left out, and the sorted ones end before the arrays do.
#ifdef ABSENT_PARTICLES
#define NO_CELL 0xFFFFFFFFu
#define SKIP_IF_ABSENT(i) \
  if (bins[i].x == NO_CELL) return
#else
#define SKIP_IF_ABSENT(i)
#endif

// `bins` gets each particle's cell, and its arrival there. `id` may be null.
kernel void count_cells(uint2 range, SubstepGrid grid, global const real4* position, global const uint* id,
                        global uint* counts, global uint2* bins, global uint* faults) {
  TAKE_ITEM(i, range);
#ifdef ABSENT_PARTICLES
  if (position[i].w == 0) {
    bins[i].x = NO_CELL;
    return;
  }
#endif
  const real3 point = position[i].xyz;
  if (!all(isfinite(point))) raise_fault(faults, FAULT_NOT_FINITE, id ? id[i] : i);
  const uint cell = substep_cell(grid, substep_wrap(grid, point));
  bins[i] = (uint2)(cell, atomic_inc(counts + cell));
}

kernel void fill_cells(uint2 range, global const uint2* bins, global const uint* starts, global uint* members) {
  TAKE_ITEM(i, range);
  SKIP_IF_ABSENT(i);
  members[starts[bins[i].x] + bins[i].y] = i;
}

// A kernel that moves particles into sorted arrays takes these after its range, and starts with TAKE_PARTICLE.
#define SORTING_ARGUMENTS \
  SubstepGrid grid, global const uint2 *bins, global const uint *starts, global const uint *members, global uint *faults

// Particle `i` goes to `place`. After a fault nothing is moved, and the step's later kernels see that it has halted.
#define TAKE_PARTICLE(i, place, range, id)                               \
  TAKE_ITEM(i, range);                                                   \
  SKIP_IF_ABSENT(i);                                                     \
  const uint place = sorted_place(i, id, bins, starts, members, faults); \
  if (place == NO_FAULT) return

INLINE uint sorted_place(uint i, uint id, global const uint2* bins, global const uint* starts,
                         global const uint* members, global uint* faults) {
  const uint first = starts[bins[i].x];
  const uint end = starts[bins[i].x + 1];
  const bool crowded = end - first > MOST_IN_A_CELL;
  if (crowded || (faults[FAULT_NOT_FINITE] & faults[FAULT_TOO_FAST] & faults[FAULT_CONTACTS]) != NO_FAULT) {
    if (crowded) raise_fault(faults, FAULT_CROWDED, id);
    raise_fault(faults, FAULT_HALTED, 0);
    return NO_FAULT;
  }
  uint place = first;
  for (uint at = first; at < end; ++at) place += members[at] < i;
  return place;
}
