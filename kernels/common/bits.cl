// The bits of a real, as a whole number.

#ifdef DOUBLE_PRECISION
#define bits_of as_ulong
#define real_from_bits(bits) as_double((ulong)(bits))
#else
#define bits_of as_uint
#define real_from_bits(bits) as_float((uint)(bits))
#endif

// 1 or 0.
INLINE uint is_negative(real x) {
#ifdef NVIDIA_PTX
  return bits_of(x) >> (8 * sizeof(real) - 1);  // The shift joins the instruction that uses it.
#else
  return x < 0;
#endif
}
