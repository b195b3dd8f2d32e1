// Adds to a field what a user's kernel has deposited, and clears the sums for the next one. SCALAR is the field's.

kernel void add_deposits(uint2 range, global SCALAR* field, global long* sums) {
  TAKE_ITEM(i, range);
  const long sum = sums[i];
  if (sum == 0) return;
  field[i] += (SCALAR)sum / SUBSTEP_DEPOSIT_SCALE;
  sums[i] = 0;
}
