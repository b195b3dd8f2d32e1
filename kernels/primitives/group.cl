// For kernels whose work-groups have GROUP items, which share out a loop. On a CPU, GROUP is 1.

#define FOR_EACH_ITEM(k, count) for (int k = get_local_id(0); k < (count); k += GROUP)

// Every work-item gets the sum, added up in the same order each time. `room` has GROUP + 16 places.
INLINE real2 sum_over_group(real2 value, local real2* room) {
#if GROUP > 1
  room[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 16) {
    for (int at = get_local_id(0) + 16; at < GROUP; at += 16) value += room[at];
    room[GROUP + get_local_id(0)] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  value = 0;
  for (int at = 0; at < min(GROUP, 16); ++at) value += room[GROUP + at];
#endif
  return value;
}

// A sum over the whole grid is left as one part for each work-group, and every work-group that needs it adds them up.
INLINE void store_part(real2 value, global real2* parts, local real2* room) {
  value = sum_over_group(value, room);
  if (get_local_id(0) == 0) parts[get_group_id(0)] = value;
}

INLINE real2 sum_of_parts(global const real2* parts, local real2* room) {
  real2 sum = 0;
  FOR_EACH_ITEM(part, (int)get_num_groups(0)) sum += parts[part];
  return sum_over_group(sum, room);
}
