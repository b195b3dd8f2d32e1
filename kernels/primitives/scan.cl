// An exclusive prefix sum in two launches. Each work-group has a block of `block` uint4s.

// Returns the sum of `value` over the work-items before this one, and sets `total` to the sum over all of them.
INLINE uint scan_group(uint value, local uint* sums, uint* total) {
  const uint item = get_local_id(0);
  uint sum = value;
  for (uint distance = 1; distance < GROUP; distance *= 2) {
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= distance) sum += sums[item - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#if GROUP > 1
  if (item == GROUP - 1) sums[GROUP] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  *total = sums[GROUP];
#else
  *total = sum;
#endif
  return sum - value;
}

kernel void sum_blocks(global const uint4* values, global uint* block_sums, uint block, uint length) {
  local uint sums[GROUP + 1];
  const uint first = get_group_id(0) * block;
  uint4 sum = 0;
  for (uint at = first + get_local_id(0); at < min(first + block, length); at += GROUP) sum += values[at];
  uint total;
  scan_group(sum.x + sum.y + sum.z + sum.w, sums, &total);
  if (get_local_id(0) == 0) block_sums[get_group_id(0)] = total;
}

// Leaves zeros in `values`, for the next count.
kernel void scan_blocks(global uint4* restrict values, global const uint* block_sums, uint block, uint length,
                        global uint4* restrict scanned) {
  local uint sums[GROUP + 1];
  uint earlier = 0;
  for (uint other = get_local_id(0); other < get_group_id(0); other += GROUP) earlier += block_sums[other];
  uint carried;
  scan_group(earlier, sums, &carried);

  const uint end = min((uint)(get_group_id(0) + 1) * block, length);
  for (uint tile = get_group_id(0) * block; tile < end; tile += GROUP) {
    const uint at = tile + get_local_id(0);
    const uint4 v = at < end ? values[at] : (uint4)(0);
    uint total;
    const uint before = carried + scan_group(v.x + v.y + v.z + v.w, sums, &total);
    if (at < end) {
      scanned[at] = before + (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
      values[at] = 0;
    }
    carried += total;
  }
}
