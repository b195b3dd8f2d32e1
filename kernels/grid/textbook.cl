// The search that `substep bench` measures against: the 27 cells around a point's own, one after another. It takes the
// place of the sweep in cells.cl, the sieve and the batches.

INLINE SubstepSweep visit_cell(SubstepGrid grid, global const uint* starts, real3 point, int index) {
  const int3 cells = substep_cells(grid);
  int3 cell =
      min(convert_int3(substep_place(grid, point)), cells - 1) + (int3)(index % 3, index / 3 % 3, index / 9) - 1;
  const int3 image = (cell < (int3)(0)) - (cell >= cells);  // True is -1.
  cell -= image * cells;
  global const uint* start = starts + (cell.z * cells.y + cell.y) * cells.x + cell.x;
  SubstepSweep sweep;
  sweep.first = start[0];
#ifdef SUBSTEP_PERIODIC
  sweep.end = start[1];
  sweep.from = point - convert_real3(image) * substep_size(grid);
#else
  sweep.end = (image.x | image.y | image.z) == 0 ? start[1] : 0;
  sweep.from = point;
#endif
  sweep.at.x = index;
  return sweep;
}

#undef SUBSTEP_FOR_EACH_CANDIDATE
#define SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, point)                           \
  for (SubstepSweep sweep = {.at = (int3)(-1)};                                             \
       sweep.at.x < 26 && (sweep = visit_cell(grid, starts, point, sweep.at.x + 1), true);) \
    for (uint j = sweep.first; j < sweep.end; ++j)

#undef BATCH
#define BATCH 1
#undef FOR_EACH_BATCH
#define FOR_EACH_BATCH(batches, grid, starts, point)        \
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, point) \
  for (Batches batches = {.batch = {j, 1, sweep.from}}; batches.batch.left > 0; batches.batch.left = 0)

#undef FOR_EACH_WITHIN_REACH
#define FOR_EACH_WITHIN_REACH(j, grid, starts, positions, point) \
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, point)      \
  if (is_within_reach(grid, (positions)[j].xyz - (point)))
