// Finds the particles within reach before any work is done on them, in a box that is not periodic.
//
// Two candidates in three are out of reach, but the work-items of a GPU go in step, so all of them would pay whenever
// one has a neighbour. The sieve notes neighbours as bits, and then each work-item goes through its own without a gap.
// When the notes are full it stops, and goes on once they have been used, so there is no limit to the neighbours.

#define SIFTED_AT_ONCE 4  // The positions need room for that many past their end.
#define SIEVE_NOTES 32

// A note is a sorted place, and a bit for it and each of the 31 after it, from the highest down.
typedef uint2 Note;

typedef struct {
  SubstepSweep sweep;
  bool sweeping;
  uint noted;
  uint used;
  Note in_use;
} Sieve;

INLINE uint is_within_reach(SubstepGrid grid, real3 d) {
  return is_negative(mad(d.x, d.x, mad(d.y, d.y, mad(d.z, d.z, -substep_reach(grid) * substep_reach(grid)))));
}

INLINE Sieve start_sieve(SubstepGrid grid, global const uint* starts, real3 point) {
  Sieve sieve;
  sieve.sweep = substep_sweep(grid, point);
  sieve.sweeping = substep_next_run(&sieve.sweep, grid, starts);
  sieve.in_use = 0;
  return sieve;
}

INLINE Note sift(SubstepGrid grid, global const real4* positions, real3 point, uint first, uint count) {
  global const real4* candidates = positions + first;
  uint bits = 0;
  uint seen = 0;
#pragma unroll 1
  for (; seen < count; seen += SIFTED_AT_ONCE) {
#pragma unroll
    for (uint k = 0; k < SIFTED_AT_ONCE; ++k)
      bits = bits << 1 | is_within_reach(grid, candidates[seen + k].xyz - point);
  }
  return (Note)(first + count - 32, bits >> (seen - count));
}

INLINE bool fill_notes(Sieve* sieve, Note* notes, SubstepGrid grid, global const uint* starts,
                       global const real4* positions) {
  SubstepSweep* sweep = &sieve->sweep;
  sieve->noted = sieve->used = 0;
  while (sieve->sweeping && sieve->noted < SIEVE_NOTES) {
    for (; sweep->first < sweep->end && sieve->noted < SIEVE_NOTES; sweep->first += 32) {
      const Note note = sift(grid, positions, sweep->point, sweep->first, min(sweep->end - sweep->first, 32u));
      if (note.y != 0) notes[sieve->noted++] = note;
    }
    if (sweep->first >= sweep->end) sieve->sweeping = substep_next_run(sweep, grid, starts);
  }
  return sieve->noted > 0;
}

INLINE uint next_noted(Sieve* sieve, const Note* notes) {
  if (sieve->in_use.y == 0) sieve->in_use = notes[sieve->used++];
  const uint skipped = clz(sieve->in_use.y);
  sieve->in_use.y ^= 0x80000000u >> skipped;
  return sieve->in_use.x + skipped;
}

// Runs what follows for each sorted place `j` that is within reach, in the order of the sweep.
#define FOR_EACH_WITHIN_REACH(j, grid, starts, positions, point)                                            \
  Note notes[SIEVE_NOTES];                                                                                  \
  for (Sieve sieve = start_sieve(grid, starts, point); fill_notes(&sieve, notes, grid, starts, positions);) \
    for (uint j; (sieve.in_use.y != 0 || sieve.used < sieve.noted) && (j = next_noted(&sieve, notes), true);)
