// The SLOTS in which a grain remembers its contacts. They are kept by its id, so sorting never moves them, and both
// grains of a pair keep their own copy.

// A bit for each.
#if SLOTS > 32
typedef ulong Slots;
#else
typedef uint Slots;
#endif

#define USUAL_SLOTS 8  // A contact takes the lowest free slot, so the others are seldom in use.

typedef struct {
  global uint* partners;  // Each one's id plus 1, or 0 if the slot is free.
  global real8* springs;
  uint usual_partners[USUAL_SLOTS];  // A copy, in registers.
  Slots free;
  Slots untouched;  // In use in the last step, and not yet in this one.
} Memory;

#if SLOTS > 0

// Starts to bring a line of 128 bytes to the cache.
INLINE void read_soon(global const void* address) {
#ifdef NVIDIA_PTX
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

INLINE void ask_for_memory(Memory* memory, global uint* all_partners, global real8* all_springs, uint id) {
  memory->partners = all_partners + (size_t)id * SLOTS;
  memory->springs = all_springs + (size_t)id * SLOTS;
  read_soon(memory->partners);
  read_soon(memory->springs);
}

INLINE void read_partners(Memory* memory) {
  uint partners[SLOTS];
#pragma unroll
  for (int quad = 0; quad < SLOTS / 4; ++quad) {
    const uint4 four = ((global const uint4*)memory->partners)[quad];
    partners[4 * quad] = four.x;
    partners[4 * quad + 1] = four.y;
    partners[4 * quad + 2] = four.z;
    partners[4 * quad + 3] = four.w;
  }
#pragma unroll
  for (int slot = 0; slot < USUAL_SLOTS; ++slot) memory->usual_partners[slot] = partners[slot];
  Slots used = 0;
#pragma unroll
  for (int slot = 0; slot < SLOTS; ++slot) used |= (Slots)(partners[slot] != 0) << slot;
  memory->untouched = used;
  memory->free = ~used & ~(Slots)0 >> (8 * sizeof(Slots) - SLOTS);
  if (used >> 4 != 0) read_soon(memory->springs + 4);
}

// There must be one.
INLINE int take_lowest_slot(Slots* slots) {
  const Slots lowest = *slots & -*slots;
  *slots ^= lowest;
  return 8 * (int)sizeof(Slots) - 1 - (int)clz(lowest);
}

// Or -1.
INLINE int find_slot(const Memory* memory, uint partner) {
  int found = -1;
#pragma unroll
  for (int slot = 0; slot < USUAL_SLOTS; ++slot) found = memory->usual_partners[slot] == partner ? slot : found;
  for (Slots others = memory->untouched >> USUAL_SLOTS << USUAL_SLOTS; (found < 0) & (others != 0);) {
    const int slot = take_lowest_slot(&others);
    if (memory->partners[slot] == partner) found = slot;
  }
  return found;
}

#endif
