// Arithmetic alone, to compare devices by. Four independent chains of vectors fill a CPU's units as well as a GPU's.
// A work-item does ROUNDS x 32 multiply-adds.
kernel void multiply_add(global float* result) {
  float8 a = (float)get_global_id(0) + (float8)(0, 1, 2, 3, 4, 5, 6, 7);
  float8 b = a + 8;
  float8 c = a + 16;
  float8 d = a + 24;
  for (int round = 0; round < ROUNDS; ++round) {
    a = a * 0.999f + 0.5f;
    b = b * 0.999f + 0.5f;
    c = c * 0.999f + 0.5f;
    d = d * 0.999f + 0.5f;
  }
  if (any(a + b + c + d < 0)) result[0] = 1;  // Never, but the compiler cannot know.
}
