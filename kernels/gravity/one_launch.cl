// A whole step in one launch, for a GPU with so few bodies that a second launch would cost as much as the step.
//
// A group has COLUMNS x BODIES targets, and all the sources. A work-item takes one column of the targets against one
// row of the sources. The group then adds up the rows, always in the same order, and integrates.

#define ROWS (GROUP / COLUMNS)
#define TARGETS (COLUMNS * BODIES)
#define PARTS 8  // The rows are first added into so many.

// The sources are staged in `rows`, until the sums take their place.
INLINE void sum_row(uint part_of_step, global const real4* bodies, uint count, real softening2, local real4* rows,
                    bool softened, bool measuring) {
  const uint row = get_local_id(0) / COLUMNS;
  const uint column = get_local_id(0) % COLUMNS;
  const uint first = part_of_step * TARGETS + column;
  real3 here[BODIES];
  real4 sum[BODIES];
#pragma unroll
  for (uint b = 0; b < BODIES; ++b) {
    here[b] = bodies[first + b * COLUMNS < count ? first + b * COLUMNS : 0].xyz;
    sum[b] = 0;
  }
  for (uint base = 0; base < count; base += BODIES * GROUP) {
#pragma unroll
    for (uint b = 0; b < BODIES; ++b) {
      const uint at = b * GROUP + get_local_id(0);
      rows[at] = base + at < count ? bodies[base + at] : (real4)(0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint staged = min(count - base, (uint)(BODIES * GROUP));
    for (uint k = 0; k < staged; k += 4 * ROWS) {
#pragma unroll
      for (uint u = 0; u < 4; ++u) {
        const uint at = k + u * ROWS + row;
        const real4 other = rows[at];
#pragma unroll
        for (uint b = 0; b < BODIES; ++b)
          add_pull(&sum[b], here[b], other, softening2, softened, measuring && base + at != first + b * COLUMNS);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (uint b = 0; b < BODIES; ++b) rows[b * GROUP + get_local_id(0)] = sum[b];
}

// Of every `stride`th row from `row` on, up to `end`.
INLINE real4 add_rows(local const real4* target, uint row, uint end, uint stride) {
  real4 sum = 0;
#pragma unroll
  for (uint k = 0; k < end / stride; ++k) sum += target[(row + k * stride) * COLUMNS];
  return sum;
}

INLINE void take_step(uint part_of_step, global const real4* midpoint, global real4* next_midpoint,
                      global real4* position, global real4* velocity, global real4* samples, uint count,
                      real softening2, real dt, real constant_dt, local real4* rows, bool softened, bool measuring) {
  const uint column = get_local_id(0) % COLUMNS;
  const uint part = get_local_id(0) / COLUMNS % PARTS;
  const uint b = get_local_id(0) / COLUMNS / PARTS;
  const uint i = part_of_step * TARGETS + b * COLUMNS + column;
  const bool integrating = part == 0 && b < BODIES && i < count;
  const real4 middle = integrating ? midpoint[i] : (real4)(0);
  const real3 before = integrating ? velocity[i].xyz : (real3)(0);

  sum_row(part_of_step, midpoint, count, softening2, rows, softened, measuring);
  barrier(CLK_LOCAL_MEM_FENCE);
  local real4* target = rows + min(b, BODIES - 1u) * GROUP + column;
  if (b < BODIES) target[part * COLUMNS] = add_rows(target, part, ROWS, PARTS);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (integrating) {
    finish_step(i, middle, before, add_rows(target, 0, PARTS, 1), dt, constant_dt, position, velocity, next_midpoint,
                measuring ? samples : 0);
  }
}

#define FORCE_KERNEL(name, softened, measuring)                                                                     \
  kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(                                              \
      global const real4* restrict midpoint, global real4* restrict next_midpoint, global real4* restrict position, \
      global real4* restrict velocity, global real4* restrict samples, uint count, real softening2, real dt,        \
      real constant_dt) {                                                                                           \
    local real4 rows[BODIES * GROUP];                                                                               \
    take_step(get_group_id(0), midpoint, next_midpoint, position, velocity, samples, count, softening2, dt,         \
              constant_dt, rows, softened, measuring);                                                              \
  }

FORCE_KERNELS
