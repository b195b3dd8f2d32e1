// For kernels whose work-groups are a team: 32 work-items that take every branch together, and share values. On
// NVIDIA's GPUs that is a warp, which has instructions for it. Elsewhere they go through local memory, with the same
// results.

#define TEAM 32

typedef struct {
  uint votes;
  real3 values[TEAM];
} TeamRoom;

// Makes what each member has written to local memory visible to the others.
INLINE void team_barrier(void) {
#ifdef NVIDIA_PTX
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#else
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// A bit for each member whose `condition` holds.
INLINE uint team_votes(bool condition, local TeamRoom* room) {
  uint votes;
#ifdef NVIDIA_PTX
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(votes)
               : "r"((int)condition));
#else
  if (get_local_id(0) == 0) room->votes = 0;
  team_barrier();
  if (condition) atomic_or(&room->votes, 1u << get_local_id(0));
  team_barrier();
  votes = room->votes;
  team_barrier();
#endif
  return votes;
}

// How many of the members before this one are among the `votes`.
INLINE uint rank_among(uint votes) {
  return popcount(votes & ((1u << get_local_id(0)) - 1));
}

// The value of the member whose number differs from this one's in the bit `bit`.
INLINE real3 partners_value(real3 value, uint bit, local TeamRoom* room) {
#if defined(NVIDIA_PTX) && !defined(DOUBLE_PRECISION)
  float x = value.x, y = value.y, z = value.z;
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+f"(x) : "r"(bit));
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+f"(y) : "r"(bit));
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+f"(z) : "r"(bit));
  return (real3)(x, y, z);
#else
  room->values[get_local_id(0)] = value;
  team_barrier();
  value = room->values[get_local_id(0) ^ bit];
  team_barrier();
  return value;
#endif
}

// Every member gets the same bits from these two.
INLINE real3 team_sum(real3 value, local TeamRoom* room) {
  for (uint bit = 1; bit < TEAM; bit *= 2) value += partners_value(value, bit, room);
  return value;
}

INLINE real3 team_max(real3 value, local TeamRoom* room) {
  for (uint bit = 1; bit < TEAM; bit *= 2) value = fmax(value, partners_value(value, bit, room));
  return value;
}
