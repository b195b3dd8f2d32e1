// The scalar type that DOUBLE_PRECISION selects. Every simulation program starts with this file.

#ifdef DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
typedef long8 mask8;
#define REAL_MIN DBL_MIN
#else
typedef float real;
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
typedef int8 mask8;
#define REAL_MIN FLT_MIN
#endif

#define INLINE static inline __attribute__((always_inline))
