// The bits of a real, as a whole number.

#ifdef DOUBLE_PRECISION
#define bits_of as_ulong
#define real_with_bits as_double
#else
#define bits_of as_uint
#define real_with_bits as_float
#endif

// Carries a number below 2^29 in the spare part of a vector. By itself it would make a subnormal real, and a CPU does
// arithmetic on the fourth part of a real3 too, which is slow on subnormal ones.
INLINE real real_holding(uint number) {
  return real_with_bits(bits_of((real)2) | number);
}

INLINE uint number_held(real holder) {
  return (uint)bits_of(holder) & 0x3FFFFFFFu;
}

// 1 or 0.
INLINE uint is_negative(real x) {
#ifdef NVIDIA_PTX
  return bits_of(x) >> (8 * sizeof(real) - 1);  // The shift joins the instruction that uses it.
#else
  return x < 0;
#endif
}
