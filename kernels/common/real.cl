// The scalar type that DOUBLE_PRECISION selects. Every simulation program starts with this file.

#ifdef DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
#define convert_real2 convert_double2
#define convert_real3 convert_double3
typedef long8 mask8;
#define REAL_MIN DBL_MIN
#else
typedef float real;
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
#define convert_real2 convert_float2
#define convert_real3 convert_float3
typedef int8 mask8;
#define REAL_MIN FLT_MIN
#endif

#define INLINE static inline __attribute__((always_inline))

// A kernel that runs in slices takes its range of items first, and starts with this.
#define TAKE_ITEM(i, range)                        \
  const uint i = range.x + (uint)get_global_id(0); \
  if (i >= range.y) return
