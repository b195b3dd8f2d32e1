// The widest vector of reals that a CPU has.

#if defined(__AVX512F__) && !defined(DOUBLE_PRECISION)
#define WIDTH 16
typedef real16 Wide;
#define WIDE_GATHER(p, c) (Wide)(GATHER(p, c), GATHER((p + 8), c))
#define WIDE_NUMBERS (Wide)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define fold_to_eight(v) ((v).lo + (v).hi)
#define inverse_roots(x, softened) (softened ? __builtin_ia32_rsqrt14ps512_mask(x, x, 0xFFFF) : 1 / sqrt(x))
#else
#define WIDTH 8
typedef real8 Wide;
#define WIDE_GATHER GATHER
#define WIDE_NUMBERS (Wide)(0, 1, 2, 3, 4, 5, 6, 7)
#define fold_to_eight(v) (v)
#define inverse_roots inverse_root8
#endif

// WIDTH real4s.
typedef struct {
  Wide x, y, z, w;
} Wide4;

// Oclgrind cannot run this if it returns its result.
INLINE void gather_wide(Wide4* all, global const real4* first) {
  all->x = WIDE_GATHER(first, x);
  all->y = WIDE_GATHER(first, y);
  all->z = WIDE_GATHER(first, z);
  all->w = WIDE_GATHER(first, w);
}

INLINE real4 one_of(const Wide4* all, uint index) {
  const real* at = (const real*)all + index;
  return (real4)(at[0], at[WIDTH], at[2 * WIDTH], at[3 * WIDTH]);
}
