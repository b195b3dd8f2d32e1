// How kernels report a state that cannot go on. sim/core/watchdog.hpp reads it.
//
// Each kind of fault has a word, which holds the lowest id of a particle that has it. A kernel never reads a word that
// it may write, so whether a work-item stops does not depend on the order that they run in.

#define NO_FAULT 0xFFFFFFFFu
#define FAULT_NOT_FINITE 0
#define FAULT_TOO_FAST 1
#define FAULT_CROWDED 2
#define FAULT_CONTACTS 3
#define FAULT_HALTED 4  // Set once any other has been noticed. The state then stays as it is.

INLINE void raise_fault(global uint* faults, uint kind, uint particle) {
  atomic_min(faults + kind, particle);
}

INLINE bool halted(global const uint* faults) {
  return faults[FAULT_HALTED] != NO_FAULT;
}
