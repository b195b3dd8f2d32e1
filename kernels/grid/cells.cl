// The neighbour grid. sim/parts/neighbour_grid.hpp explains it. Users' kernels see this file too, so its names all
// start with substep_ or Substep. Vectors meet only vectors in fmax and min, since Oclgrind misreads a scalar there.

#define substep_low(grid) (grid).low.xyz
#define substep_reach(grid) (grid).reach
#define substep_per_cell(grid) (grid).per_cell.xyz
#define substep_size(grid) (grid).size.xyz
#define substep_cells(grid) convert_int3((grid).cells.xyz)

// With SUBSTEP_PERIODIC a sweep goes round the box too. With only SUBSTEP_WRAPS, that is left to its caller.
INLINE real3 substep_wrap(SubstepGrid grid, real3 point) {
#if defined(SUBSTEP_PERIODIC) || defined(SUBSTEP_WRAPS)
  return point - substep_size(grid) * floor((point - substep_low(grid)) / substep_size(grid));
#else
  return point;
#endif
}

// In cells. Outside the box it is on the nearest face, which keeps neighbours next to each other.
INLINE real3 substep_place(SubstepGrid grid, real3 point) {
  return fmin(fmax((point - substep_low(grid)) * substep_per_cell(grid), (real3)(0)), grid.cells.xyz);
}

INLINE uint substep_cell(SubstepGrid grid, real3 point) {
  const int3 cells = substep_cells(grid);
  const int3 cell = min(convert_int3(substep_place(grid, point)), cells - 1);
  return (cell.z * cells.y + cell.y) * cells.x + cell.x;
}

// Visits the runs of sorted particles that may be within reach of a point, in a fixed order. Cells along x follow each
// other in memory, so a run is the part of a row that the sphere cuts.
typedef struct {
  uint first;
  uint end;
  real3 from;  // The point, or in a periodic box its image that is near this run.

  real3 point;
  real3 place;
  int3 at;  // The row, and in x the periodic image.
  int2 low;
  int2 high;
} SubstepSweep;

// In cells: covers rounding in places, up to the 1,024 rows and 4,096 columns that a grid may have.
#define SUBSTEP_MARGIN 0.002f

INLINE SubstepSweep substep_sweep(SubstepGrid grid, real3 point) {
  SubstepSweep sweep;
  sweep.point = sweep.from = point;
  const real3 span = substep_reach(grid) * substep_per_cell(grid) + SUBSTEP_MARGIN;
#ifdef SUBSTEP_PERIODIC
  sweep.place = substep_place(grid, point);
  sweep.low = convert_int2(floor(sweep.place.yz - span.yz));
  sweep.high = convert_int2(floor(sweep.place.yz + span.yz));
#else
  // A point outside the box reaches fewer rows than its place does.
  const real3 free = (point - substep_low(grid)) * substep_per_cell(grid);
  sweep.place = substep_place(grid, point);
  sweep.low = convert_int2(fmin(fmax(free.yz - span.yz, (real2)(0)), grid.cells.yz - 1));
  sweep.high = convert_int2(fmin(fmax(free.yz + span.yz, (real2)(0)), grid.cells.yz - 1));
#endif
  sweep.at = (int3)(0, sweep.low.x - 1, sweep.low.y);
  return sweep;
}

// Of the row that the sweep is at.
INLINE void substep_find_run(SubstepSweep* sweep, SubstepGrid grid, global const uint* starts) {
  const int3 cells = substep_cells(grid);
  const real2 middle = convert_real2(sweep->at.yz) + 0.5f;
  const real2 gap =
      fmax(fabs(sweep->place.yz - middle) - (0.5f + SUBSTEP_MARGIN), (real2)(0)) * grid.cell_in_reaches.yz;
  const real left = 1.0001f - dot(gap, gap);
  const real chord = half_sqrt((float)fmax(left, 0)) * 1.002f * substep_reach(grid) * grid.per_cell.x + SUBSTEP_MARGIN;
  int2 row = sweep->at.yz;
#ifdef SUBSTEP_PERIODIC
  int2 columns = convert_int2(floor(sweep->place.x + (real2)(-chord, chord)));
  const int3 image = (int3)(sweep->at.x, select((int2)(0), (int2)(1), row >= cells.yz) + (row >> 31));
  sweep->at.x = image.x != 0 ? 0 : columns.x < 0 ? -1 : columns.y >= cells.x;
  columns -= image.x * cells.x;
  columns = (int2)(max(columns.x, 0), min(columns.y, cells.x - 1));
  row -= image.yz * cells.yz;
  sweep->from = sweep->point - convert_real3(image) * substep_size(grid);
#else
  const int2 columns = min(convert_int2(fmax(sweep->place.x + (real2)(-chord, chord), (real2)(0))), cells.xx - 1);
#endif
  global const uint* cell = starts + (row.y * cells.y + row.x) * cells.x;
  sweep->first = cell[columns.x];
  sweep->end = left > 0 ? cell[columns.y + 1] : 0;
}

INLINE bool substep_next_run(SubstepSweep* sweep, SubstepGrid grid, global const uint* starts) {
  if (sweep->at.x == 0 && ++sweep->at.y > sweep->high.x) {
    sweep->at.y = sweep->low.x;
    if (++sweep->at.z > sweep->high.y) return false;
  }
  substep_find_run(sweep, grid, starts);
  return true;
}

#define SUBSTEP_FOR_EACH_RUN(sweep, grid, starts, point) \
  for (SubstepSweep sweep = substep_sweep(grid, point); substep_next_run(&sweep, grid, starts);)

// Runs what follows for each sorted place `j` that may be within reach. `sweep.from` is then the point to measure from.
#define SUBSTEP_FOR_EACH_CANDIDATE(sweep, j, grid, starts, point) \
  SUBSTEP_FOR_EACH_RUN(sweep, grid, starts, point)                \
  for (uint j = sweep.first; j < sweep.end; ++j)
