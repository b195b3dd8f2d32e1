// The most that a device can do. Each work-item has CHAINS independent values of type LANES.

#define CHAINS 10
#ifdef IN_VECTORS
#define LANES real8
#define ROOT inverse_root8(x, true)
#else
#define LANES real
#define ROOT inverse_root(x)
#endif

#define REPEAT(name, step)                                                               \
  kernel void name(global real* result, uint rounds, real factor) {                      \
    LANES values[CHAINS];                                                                \
    _Pragma("unroll") for (int chain = 0; chain < CHAINS; ++chain) values[chain] =       \
        (LANES)(get_global_id(0) + chain + 1);                                           \
    for (uint round = 0; round < rounds; ++round) {                                      \
      _Pragma("unroll") for (int turn = 0; turn < 16 * CHAINS; ++turn) {                 \
        const LANES x = values[turn % CHAINS];                                           \
        values[turn % CHAINS] = step;                                                    \
      }                                                                                  \
    }                                                                                    \
    LANES sum = 0;                                                                       \
    _Pragma("unroll") for (int chain = 0; chain < CHAINS; ++chain) sum += values[chain]; \
    ((global LANES*)result)[get_global_id(0)] = sum;                                     \
  }

REPEAT(multiply_add, x* factor + factor)
REPEAT(root, ROOT)

kernel void copy(global const float4* restrict from, global float4* restrict to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

// NVIDIA's assembler rejects the description of a kernel that has no arguments.
kernel void nothing(uint unused) {}
