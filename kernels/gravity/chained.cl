// Many steps of one_launch.cl in one launch, which saves the host a launch for each.
//
// OpenCL has no barrier between work-groups, since they need not all run at once. So a group takes a ticket for the
// next part of a step, and waits only for parts with earlier tickets, which running groups have. That still needs
// running groups to make progress and a fence that reaches other groups, so it is only for drivers that are known to
// give both.

// Both are 0 between launches.
typedef struct {
  uint tickets;
  uint finished;
} Progress;

INLINE void fence_between_groups(void) {
#ifdef NVIDIA_PTX
  asm volatile("membar.gl;" ::: "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

// Returns the group's next ticket, once the steps before that one's are finished. `parts` are those of all of the
// steps.
INLINE uint take_ticket(volatile global Progress* progress, uint parts, bool finished_one, local uint* taken) {
  const uint groups = get_num_groups(0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    const uint ticket = atomic_inc(&progress->tickets);
    fence_between_groups();
    if (finished_one) atomic_inc(&progress->finished);
    const bool last_to_leave = ticket == parts + groups - 1;
    if (ticket < parts || last_to_leave) {
      while (progress->finished < ticket / groups * groups) {
      }
      fence_between_groups();
    }
    if (last_to_leave) progress->tickets = progress->finished = 0;
    *taken = ticket;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *taken;
}

#define CHAINED_KERNEL(name, softened)                                                                                 \
  kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(                                                 \
      global real4* midpoint, global real4* next_midpoint, global real4* position, global real4* velocity, uint count, \
      real softening2, real dt, real constant_dt, global Progress* progress, uint steps) {                             \
    local real4 rows[BODIES * GROUP];                                                                                  \
    local uint taken;                                                                                                  \
    const uint groups = get_num_groups(0);                                                                             \
    const uint parts = steps * groups;                                                                                 \
    for (uint ticket = take_ticket(progress, parts, false, &taken); ticket < parts;                                    \
         ticket = take_ticket(progress, parts, true, &taken)) {                                                        \
      const bool even = ticket / groups % 2 == 0;                                                                      \
      take_step(ticket % groups, even ? midpoint : next_midpoint, even ? next_midpoint : midpoint, position, velocity, \
                0, count, softening2, dt, constant_dt, rows, softened, false);                                         \
    }                                                                                                                  \
  }

CHAINED_KERNEL(chain_bare, false)
CHAINED_KERNEL(chain_softened, true)
