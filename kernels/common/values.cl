// Reads any array or field of SCALARs, in the type WIDE. A value takes the room of `lanes` scalars.

#ifdef WIDE_IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double wide;
typedef double4 wide4;
#else
typedef float wide;
typedef float4 wide4;
#endif

#define COMPONENT_LENGTH 4  // As in sim/scene/draw_settings.hpp.

// `shift` is added to a vector before its length is taken.
INLINE wide component_of(global const SCALAR* values, uint item, uint lanes, uint components, uint component,
                         float4 shift) {
  values += (size_t)item * lanes;
  if (component != COMPONENT_LENGTH) return values[component];
  wide4 vector = 0;
  vector.x = values[0] + (wide)shift.x;
  if (components > 1) vector.y = values[1] + (wide)shift.y;
  if (components > 2) vector.z = values[2] + (wide)shift.z;
  if (components > 3) vector.w = values[3];
  return any(isnan(vector)) ? NAN : length(vector);  // NVIDIA's length() of zeros and a NaN is 0.
}
