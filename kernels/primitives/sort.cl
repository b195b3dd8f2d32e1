// A stable merge sort of 64-bit keys with their indices. Its cost does not depend on the length of the keys.

// Sorts runs of RUN keys, by counting those that come before each.
kernel void sort_runs(uint2 range, global const ulong* restrict keys, global ulong* restrict sorted_keys,
                      global uint* restrict sorted_indices, uint count) {
  TAKE_ITEM(i, range);
  const uint first = i / RUN * RUN;
  const ulong key = keys[i];
  uint place = first;
  for (uint j = first; j < min(first + RUN, count); ++j) place += keys[j] < key + (j < i);
  sorted_keys[place] = key;
  sorted_indices[place] = i;
}

// Merges pairs of runs of `run` keys. A work-item finds where its ITEMS outputs begin in each, and merges from there.
// ITEMS divides twice RUN. Keys are below 2^63.
kernel void merge_runs(uint2 range, global const ulong* restrict keys, global const uint* restrict indices,
                       global ulong* restrict merged_keys, global uint* restrict merged_indices, uint count, uint run) {
  TAKE_ITEM(item, range);
  const uint first = item * ITEMS;
  const uint start = first & ~(2 * run - 1);
  const uint middle = min(start + run, count);
  const uint end = min(middle + run, count);
  const uint diagonal = first - start;

  uint low = diagonal - min(diagonal, end - middle);
  for (uint high = min(diagonal, middle - start); low < high;) {
    const uint taken = (low + high) / 2;
    if (keys[start + taken] <= keys[middle + diagonal - taken - 1]) {
      low = taken + 1;
    } else {
      high = taken;
    }
  }

  uint left = start + low;
  uint right = middle + diagonal - low;
  for (uint at = first; at < min(first + ITEMS, end); ++at) {
    const ulong left_key = left < middle ? keys[left] : ULONG_MAX;
    const ulong right_key = right < end ? keys[right] : ULONG_MAX;
    const bool from_left = left_key <= right_key;
    merged_keys[at] = min(left_key, right_key);
    merged_indices[at] = indices[from_left ? left : right];
    left += from_left;
    right += !from_left;
  }
}
