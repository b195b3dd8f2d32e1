// Hands out candidates in batches, for work that is cheap enough to do on all of them with no branch.
//
// Work-items side by side find long runs in different rows, and on a GPU all would wait for the longest in every row.
// So the runs are listed first, and each work-item then goes on to its next as soon as it has finished one.

#define BATCH 8  // A batch may run past the end of the sorted arrays, so that many zeros follow them.
#define LISTED_RUNS 18

typedef struct {
  uint first;
  int left;    // In the run. The batch's places from this one on are no candidates.
  real3 from;  // As in the sweep.
} Batch;

typedef struct {
  SubstepSweep sweep;
  bool sweeping;
  uint listed;
  uint used;
  Batch batch;
} Batches;

INLINE Batches start_batches(SubstepGrid grid, real3 point) {
  Batches batches;
  batches.sweep = substep_sweep(grid, point);
  batches.sweeping = true;
  batches.batch.first = batches.batch.left = 0;
  return batches;
}

INLINE bool list_runs(Batches* batches, Batch* runs, SubstepGrid grid, global const uint* starts) {
  SubstepSweep* sweep = &batches->sweep;
  batches->listed = batches->used = 0;
  while (batches->sweeping && batches->listed < LISTED_RUNS) {
    batches->sweeping = substep_next_run(sweep, grid, starts);
    if (batches->sweeping && sweep->first < sweep->end) {
      const Batch run = {sweep->first, sweep->end - sweep->first, sweep->from};
      runs[batches->listed++] = run;
    }
  }
  return batches->listed > 0;
}

INLINE bool next_batch(Batches* batches, const Batch* runs) {
  batches->batch.first += BATCH;
  batches->batch.left -= BATCH;
  if (batches->batch.left <= 0 && batches->used < batches->listed) batches->batch = runs[batches->used++];
  return batches->batch.left > 0;
}

// Runs what follows for each `batches.batch`, in the order of the sweep.
#define FOR_EACH_BATCH(batches, grid, starts, point)                                           \
  Batch runs[LISTED_RUNS];                                                                     \
  for (Batches batches = start_batches(grid, point); list_runs(&batches, runs, grid, starts);) \
    while (next_batch(&batches, runs))
