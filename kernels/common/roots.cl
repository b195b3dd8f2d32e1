// Reciprocal square roots, as fast as the device gives them, and the vectors of eight that a CPU takes them in.

INLINE real inverse_root(real x) {
#if defined(NVIDIA_PTX) && defined(DOUBLE_PRECISION)
  // The library's version branches for special values, which stops pairs from overlapping. One cubic step takes the
  // hardware's 22 bits to full precision.
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x * y, y, 1.0);
  return fma(y * error, fma(0.375, error, 0.5), y);
#elif defined(NVIDIA_PTX)
  float y;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));  // Without ftz, three more instructions handle denormals.
  return y;
#else
  return rsqrt(x);
#endif
}

INLINE real8 inverse_root8(real8 x, bool softened) {
#if defined(__AVX__) && !defined(DOUBLE_PRECISION)
  // Twelve bits: far finer than the error that softening itself makes.
  if (softened) return __builtin_ia32_rsqrtps256(x);
#elif defined(cl_intel_subgroups) && !defined(DOUBLE_PRECISION)
  // Intel's runtime names no instruction set. Unlike PoCL's, its library has the processor's own root.
  if (softened) return native_rsqrt(x);
#endif
  return 1 / sqrt(x);
}

INLINE real sum_of_eight(real8 values) {
  const real4 halves = values.lo + values.hi;
  return (halves.x + halves.z) + (halves.y + halves.w);
}

// One component of eight real4s.
#define GATHER(p, c) (real8)(p[0].c, p[1].c, p[2].c, p[3].c, p[4].c, p[5].c, p[6].c, p[7].c)
