// Deposits are added up as 64-bit integers, whose sum does not depend on their order. This many make 1, which leaves
// a cell's sum in one kernel room up to 1.3e8 either way.
#define SUBSTEP_DEPOSIT_SCALE 0x1p36f
