// Fields, as docs/kernel-reference.md offers them. For each one, sim/solvers/custom/field_source.cpp writes a line that
// makes its functions from the macros here. A field's name is only ever pasted, since a driver may have a macro of that
// name.

#define CELL \
  (((uint)get_global_id(2) * SUBSTEP_HEIGHT + (uint)get_global_id(1)) * SUBSTEP_WIDTH + (uint)get_global_id(0))
#define SIZE_OF(field) substep_size_##field()
#define AT(field, x, y) \
  field[SUBSTEP_READ_AHEAD(field, substep_ahead_##field) + substep_index_##field((int3)((int)(x), (int)(y), 0))]
#define AT3(field, x, y, z) field[substep_index_##field((int3)((int)(x), (int)(y), (int)(z)))]
#define POINT_OF(field, x, y) substep_point_of(substep_size_##field(), (real3)((real)(x), (real)(y), (real)0))
#define POINT_OF3(field, x, y, z) substep_point_of(substep_size_##field(), (real3)((real)(x), (real)(y), (real)(z)))
#define CELL_AT(field, point) substep_index_##field(substep_cell_of(substep_size_##field(), point))
#define INTO_FIELD(field, point) substep_into_field(substep_wraps_##field(), point)
#define SAMPLE(field, point) substep_sample_##field(field, point)
#define DEPOSITS(field) volatile global uint* substep_sums_##field
#define DEPOSIT(field, point, amount) \
  substep_add_##field(substep_sums_##field, substep_cell_of(substep_size_##field(), point), amount)
#define ADD_AT(field, x, y, amount) substep_add_##field(substep_sums_##field, (int3)((int)(x), (int)(y), 0), amount)
#define ADD_AT3(field, x, y, z, amount) \
  substep_add_##field(substep_sums_##field, (int3)((int)(x), (int)(y), (int)(z)), amount)

// A work-item that reads one small cell has too few bytes on their way to keep a GPU's memory busy. So AT also asks the
// cache for a cell some rows on, which later work-items then find there. It gives 0, so that the compiler keeps it, and
// does it once however often a kernel reads the field.
#ifdef NVIDIA_PTX
INLINE uint substep_prefetch(global const void* address) {
  uint zero;
  asm("prefetch.global.L2 [%1]; mov.u32 %0, 0;" : "=r"(zero) : "l"(address));
  return zero;
}
#define SUBSTEP_READ_AHEAD(field, ahead) \
  (ahead == 0 ? 0 : substep_prefetch(field + min(CELL + ahead, SUBSTEP_WIDTH * SUBSTEP_HEIGHT - 1)))
#else
#define SUBSTEP_READ_AHEAD(field, ahead) 0
#endif

// `side` and `wraps` are constants, so one branch is left of this.
INLINE uint substep_inside(int at, int side, bool wraps) {
  if (!wraps) return at < 0 ? 0 : at < side ? at : side - 1;
  if ((side & (side - 1)) == 0) return at & (side - 1);
  return (uint)at < (uint)side ? at : (at % side + side) % side;
}

// In cells, from the low corner.
INLINE real3 substep_in_cells(int3 size, real3 point) {
  return (point - BOX_LOW) * (convert_real3(size) / (BOX_HIGH - BOX_LOW));
}

// Far enough from the end of an int's range for a neighbour to be added.
INLINE int3 substep_floor(real3 at) {
  return convert_int3(floor(fmin(fmax(at, (real)-1e9f), (real)1e9f)));
}

INLINE int3 substep_cell_of(int3 size, real3 point) {
  return substep_floor(substep_in_cells(size, point));
}

INLINE real3 substep_point_of(int3 size, real3 cell) {
  return BOX_LOW + (cell + (real)0.5f) * ((BOX_HIGH - BOX_LOW) / convert_real3(size));
}

INLINE real3 substep_into_field(bool wraps, real3 point) {
  if (!wraps) return clamp(point, BOX_LOW, BOX_HIGH);
  return point - (BOX_HIGH - BOX_LOW) * floor((point - BOX_LOW) / (BOX_HIGH - BOX_LOW));
}

// OpenCL 1.2 promises atomics of only 32 bits. Whichever addition makes the low word overflow takes the carry along.
INLINE void substep_add_fixed(volatile global uint* sum, real amount) {
  const ulong units = as_ulong(convert_long_sat_rte(amount * SUBSTEP_DEPOSIT_SCALE));
  const uint low = (uint)units;
  const uint carry = low != 0 && atomic_add(sum, low) > ~low;
  const uint high = (uint)(units >> 32) + carry;
  if (high != 0) atomic_add(sum + 1, high);
}

#define SUBSTEP_SHAPE(field, width, height, depth, wraps)                                                \
  INLINE int3 substep_size_##field(void) {                                                               \
    return (int3)(width, height, depth);                                                                 \
  }                                                                                                      \
  INLINE bool substep_wraps_##field(void) {                                                              \
    return wraps;                                                                                        \
  }                                                                                                      \
  INLINE uint substep_index_##field(int3 at) {                                                           \
    return (substep_inside(at.z, depth, wraps) * height + substep_inside(at.y, height, wraps)) * width + \
           substep_inside(at.x, width, wraps);                                                           \
  }

// `Mixed` is the type that a `Cell` is interpolated in, and `Share` is its scalar.
#define SUBSTEP_SAMPLER(field, Cell, Mixed, Share, convert)                                                 \
  INLINE Mixed substep_plane_##field(global const Cell* cells, int3 at, Share across, Share down) {         \
    return mix(mix(convert(cells[substep_index_##field(at)]),                                               \
                   convert(cells[substep_index_##field(at + (int3)(1, 0, 0))]), across),                    \
               mix(convert(cells[substep_index_##field(at + (int3)(0, 1, 0))]),                             \
                   convert(cells[substep_index_##field(at + (int3)(1, 1, 0))]), across),                    \
               down);                                                                                       \
  }                                                                                                         \
  INLINE Mixed substep_sample_##field(global const Cell* cells, real3 point) {                              \
    const real3 from_centres = substep_in_cells(substep_size_##field(), point) - (real)0.5f;                \
    const int3 at = substep_floor(from_centres);                                                            \
    const real3 share = from_centres - floor(from_centres);                                                 \
    const Mixed near = substep_plane_##field(cells, at, share.x, share.y);                                  \
    if (substep_size_##field().z == 1) return near;                                                         \
    return mix(near, substep_plane_##field(cells, at + (int3)(0, 0, 1), share.x, share.y), (Share)share.z); \
  }

#define SUBSTEP_ADDER(field, Cell, Scalar, components, lanes)                                                   \
  INLINE void substep_add_##field(volatile global uint* sums, int3 at, Cell amount) {                           \
    sums += 2 * lanes * (size_t)substep_index_##field(at);                                                      \
    for (int part = 0; part < components; ++part) substep_add_fixed(sums + 2 * part, ((Scalar*)&amount)[part]); \
  }
