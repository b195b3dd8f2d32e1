// The search that `substep bench` measures against: the 27 cells around a point's own, one after another. It takes the
// place of the sweep in cells.cl, and of the sieve.

INLINE SubstepSweep visit_cell(SubstepGrid grid, global const uint* starts, real3 point, int index) {
  const int3 cells = substep_cells(grid);
  int3 cell =
      min(convert_int3(substep_place(grid, point)), cells - 1) + (int3)(index % 3, index / 3 % 3, index / 9) - 1;
  const int3 image = (cell < (int3)(0)) - (cell >= cells);  // True is -1.
  cell -= image * cells;
  global const uint* start = starts + (cell.z * cells.y + cell.y) * cells.x + cell.x;
  SubstepSweep sweep;
  sweep.first = start[0];
  sweep.end = (image.x | image.y | image.z) == 0 ? start[1] : 0;
  sweep.at.x = index;
  return sweep;
}

#undef SUBSTEP_FOR_EACH_RUN
#define SUBSTEP_FOR_EACH_RUN(sweep, grid, starts, point) \
  for (SubstepSweep sweep = {.at = (int3)(-1)};          \
       sweep.at.x < 26 && (sweep = visit_cell(grid, starts, point, sweep.at.x + 1), true);)

INLINE bool is_within_reach(SubstepGrid grid, real3 d) {
  return mad(d.x, d.x, mad(d.y, d.y, d.z * d.z)) < substep_reach(grid) * substep_reach(grid);
}

#undef FOR_EACH_NEARBY
#define FOR_EACH_NEARBY(j, noted, positions, point, at_once) \
  const bool noted = true;                                   \
  SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, point)  \
  if (is_within_reach(grid, (positions)[j].xyz - (point)))
