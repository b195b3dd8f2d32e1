// Reduces an array to a few rows, in an order that depends only on its length and the device.
//
// A row holds the result so far, what rounding has lost from a sum, and a count. A value that is not a number makes the
// result one.

// As MetricSpec::Reduction has them. A mean is a sum, which the host divides.
#define REDUCTION_LEAST 2
#define REDUCTION_MOST 3

INLINE wide4 empty_row(uint reduction) {
  return (wide4)(reduction == REDUCTION_LEAST ? INFINITY : reduction == REDUCTION_MOST ? -INFINITY : 0, 0, 0, 0);
}

INLINE wide4 joined(wide4 row, wide4 other, uint reduction) {
  if (reduction >= REDUCTION_LEAST) {
    if (isnan(other.x) || (reduction == REDUCTION_LEAST ? other.x < row.x : other.x > row.x)) row.x = other.x;
  } else {  // Knuth's two-sum.
    const wide sum = row.x + other.x;
    const wide part = sum - row.x;
    row.y += (row.x - (sum - part)) + (other.x - part) + other.y;
    row.x = sum;
  }
  row.z += other.z;
  return row;
}

// Row r takes `run` items from r * `spacing` on, each `stride` after the last. `position` is null unless particles with
// no mass are left out, and `id` unless the values are in another order than the positions.
kernel void reduce_values(global const SCALAR* values, uint items, uint lanes, uint components, uint component,
                          float4 shift, global const real4* position, global const uint* id, uint reduction,
                          uint spacing, uint stride, uint run, global wide4* rows) {
  wide4 row = empty_row(reduction);
  uint item = (uint)get_global_id(0) * spacing;
  for (uint taken = 0; taken < run && item < items; ++taken, item += stride) {
    if (position && position[item].w == 0) continue;
    const wide value = component_of(values, id ? id[item] : item, lanes, components, component, shift);
    row = joined(row, (wide4)(value, 0, 1, 0), reduction);
  }
  rows[get_global_id(0)] = row;
}

kernel void reduce_rows(global const wide4* rows, uint row_count, uint reduction, global wide4* results,
                        uint first_result) {
  wide4 row = empty_row(reduction);
  for (uint at = get_global_id(0); at < row_count; at += get_global_size(0)) row = joined(row, rows[at], reduction);
  results[first_result + get_global_id(0)] = row;
}
