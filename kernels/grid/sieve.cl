// Finds the particles that are about within reach before any work is done on them.
//
// Two candidates in three are out of reach, but the work-items of a GPU go in step, so all of them would pay whenever
// one has a neighbour. The sieve notes likely neighbours as bits, and then each work-item goes through its own without
// a gap. When the notes are full it stops, and goes on once they have been used, so there is no limit to the
// neighbours.
//
// It reads no position, but a code of a byte for each axis, which starts again after nearly three reaches. So it passes
// every neighbour and about a tenth more, and whoever uses it must still compare the distance.

#define CODES_IN_REACH 88  // More would be finer, but would take some of the farthest candidates for near ones.
#define SIFTED 16          // Codes that are read at once. They need room for that many past their end.
#define SIEVE_NOTES 32

// A note is a sorted place, and a bit for it and each of the 31 before it, from the lowest up.
typedef uint2 Note;

typedef struct {
  SubstepSweep sweep;
  bool sweeping;
  uint code;
  int limit;  // Minus the square of the distance that passes, in codes.
  Note in_use;
  const Note* next;
} Sieve;

INLINE real3 in_codes(SubstepGrid grid, real3 point) {
  return (point - substep_low(grid)) * (CODES_IN_REACH / substep_reach(grid));
}

INLINE uint code_of(SubstepGrid grid, real3 point) {
  const uint3 whole = as_uint3(convert_int3_sat(floor(in_codes(grid, point))));
  return whole.x + (whole.y << 8) + (whole.z << 16);
}

// 1 or 0.
INLINE uint passes(const Sieve* sieve, uint code) {
  int excess;
#if defined(NVIDIA_PTX) && NVIDIA_PTX >= 61  // Older cards lack the instruction.
  asm("dp4a.s32.s32 %0, %1, %1, %2;" : "=r"(excess) : "r"(code - sieve->code), "r"(sieve->limit));
#else
  const int3 d = as_int3((uint3)(code - sieve->code) << (uint3)(24, 16, 8)) >> 24;
  excess = d.x * d.x + d.y * d.y + d.z * d.z + sieve->limit;
#endif
  return (uint)excess >> 31;
}

INLINE Sieve start_sieve(SubstepGrid grid, global const uint* starts, real3 point) {
  Sieve sieve;
  sieve.sweep = substep_sweep(grid, point);
  sieve.sweeping = substep_next_run(&sieve.sweep, grid, starts);
  sieve.code = code_of(grid, point);
  // Two codes are rounded, and a byte may borrow from the next, which is 3 in all. Far out, so are the floats.
  const real3 far_out = fabs(in_codes(grid, point));
  const real passing = CODES_IN_REACH + 3.1f + 5e-7f * (far_out.x + far_out.y + far_out.z);
  sieve.limit = passing < 127 ? -(int)(passing * passing) : -0x100000;
  return sieve;
}

// Takes up to 32 from the start of the run. It reads whole fours.
INLINE Note sift(const Sieve* sieve, global const uint4* codes, uint first, uint end) {
  const uint base = first & ~3u;
  const uint count = min(end - base, 32u);
  uint bits = 0;
  uint seen = 0;
#pragma unroll 1
  do {
#pragma unroll
    for (uint k = 0; k < SIFTED / 4; ++k) {
      const uint4 four = (codes + (base + seen) / 4)[k];
      bits = bits << 1 | passes(sieve, four.x);
      bits = bits << 1 | passes(sieve, four.y);
      bits = bits << 1 | passes(sieve, four.z);
      bits = bits << 1 | passes(sieve, four.w);
    }
    seen += SIFTED;
  } while (seen < count);
  return (Note)(base + 31, bits >> (seen - count) << (32 - count) & ~0u >> (first - base));
}

// The notes end with `spare` empty ones, each of which gives place 0.
INLINE bool fill_notes(Sieve* sieve, Note* notes, uint spare, SubstepGrid grid, global const uint* starts,
                       global const uint4* codes) {
  SubstepSweep* sweep = &sieve->sweep;
  if (!sieve->sweeping) return false;
  uint noted = 0;
  while (sieve->sweeping && noted < SIEVE_NOTES) {
    while (sweep->first < sweep->end && noted < SIEVE_NOTES) {
      const Note note = sift(sieve, codes, sweep->first, sweep->end);
      if (note.y != 0) notes[noted++] = note;
      sweep->first = note.x + 1;
    }
    if (sweep->first >= sweep->end) sieve->sweeping = substep_next_run(sweep, grid, starts);
  }
  for (uint k = 0; k < spare; ++k) notes[noted + k] = (Note)(-1, 0);
  sieve->next = notes + 1;
  sieve->in_use = notes[0];
  return true;
}

// Clears the highest bit that is set, and returns its number, or -1 if there is none.
INLINE int take_highest_bit(uint* bits) {
#ifdef NVIDIA_PTX
  int bit;
  uint mask;
  asm("bfind.u32 %0, %2; shl.b32 %1, 1, %0;" : "=&r"(bit), "=r"(mask) : "r"(*bits));
#else
  const int bit = 31 - (int)clz(*bits);
  const uint mask = 1u << bit;
#endif
  *bits &= ~mask;
  return bit;
}

INLINE uint next_noted(Sieve* sieve) {
  uint bits = sieve->in_use.y;
  const uint place = sieve->in_use.x - take_highest_bit(&bits);
  sieve->in_use.y = bits;
  if (bits == 0) sieve->in_use = *sieve->next++;
  return place;
}

// For kernels only: Oclgrind cannot run a function that was inlined with `restrict` arguments.
#define SIEVE_ARGUMENTS SubstepGrid grid, global const uint *restrict starts, global const uint4 *restrict codes

// Runs what follows for each sorted place `j` that passes, in the order of the sweep. It takes `at_once` with no branch
// between them, so that their reads overlap. The last of those may be no candidate at all, and `noted` is then false.
// Only textbook.cl reads `positions`.
// clang-format off
#define FOR_EACH_NEARBY(j, noted, positions, point, at_once)                                                       \
  Note notes[SIEVE_NOTES + at_once];                                                                               \
  for (Sieve sieve = start_sieve(grid, starts, point); fill_notes(&sieve, notes, at_once, grid, starts, codes);)   \
    _Pragma("unroll 1") while (sieve.in_use.y != 0)                                                                \
      _Pragma("unroll") for (uint turn = 0, noted, j;                                                              \
          turn < at_once && (noted = turn == 0 || sieve.in_use.y != 0, j = next_noted(&sieve), true); ++turn)
// clang-format on
