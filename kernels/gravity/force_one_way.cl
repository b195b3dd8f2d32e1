// All-pairs forces, with each pair worked out for one of its bodies.

#define FORCE_KERNEL(name, softened, measuring)                                                                     \
  kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(global const real4* restrict bodies,          \
                                                                      global real4* restrict partial, uint4 layout, \
                                                                      real softening2, uint2 first) {               \
    local real4 staged[STAGE];                                                                                      \
    sum_tile(bodies, partial, find_tile(index_from(first), layout_from(layout)), softening2, staged, softened,      \
             measuring);                                                                                            \
  }

FORCE_KERNELS
