// The neighbour grid, as docs/kernel-reference.md offers it.

#define NEIGHBOURS                                                                                 \
  SubstepGrid substep_grid, global const uint *substep_starts, global const real4 *substep_sorted, \
      global const uint *substep_order, global const uint *substep_halted

// A function, so that a user's macro cannot take the place of the field's name.
INLINE real substep_neighbour_radius(SubstepGrid grid) {
  return grid.reach;
}

#define NEIGHBOUR_RADIUS substep_neighbour_radius(substep_grid)
#define INTO_BOX(point) substep_wrap(substep_grid, point)

// Word 4 of the faults is all ones unless the grid has halted, and then it is not whole.
#define NEARBY_PARTICLE(item) (substep_halted[4] == ~0u ? substep_order[item] : (uint)(item))

// The two inner loops run once, to declare the user's names. A `break` in the body leaves `substep_left` set, and that
// ends the search.
#define FOR_EACH_NEIGHBOUR(point, j, offset)                                                                      \
  for (bool substep_left = substep_halted[4] != ~0u; !substep_left; substep_left = true)                          \
    for (SubstepSweep substep_s = substep_sweep(substep_grid, substep_wrap(substep_grid, point));                 \
         !substep_left && substep_next_run(&substep_s, substep_grid, substep_starts);)                            \
      for (uint substep_j = substep_s.first; !substep_left && substep_j < substep_s.end; ++substep_j)             \
        for (real3 offset = substep_sorted[substep_j].xyz - substep_s.from, substep_once = (real3)(1);            \
             substep_once.x > 0 && dot(offset, offset) < NEIGHBOUR_RADIUS * NEIGHBOUR_RADIUS; substep_once.x = 0) \
          for (const uint j = substep_order[substep_j]; (substep_left = substep_once.x > 0); substep_once.x = 0)
