// Users' arrays stay in their order. Only a copy of the positions is sorted.
kernel void sort_positions(uint2 range, SORTING_ARGUMENTS, global const real4* position, global real4* sorted,
                           global uint* order) {
  TAKE_PARTICLE(i, place, range, i);
  sorted[place] = (real4)(substep_wrap(grid, position[i].xyz), position[i].w);
  order[place] = i;
}
