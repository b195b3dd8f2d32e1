// Apple's has this constant, and none of the extensions of Khronos's cl_ext.h.
#include <OpenCL/cl.h>

#include <CL/cl_gl.h>
#define CL_DEVICE_HALF_FP_CONFIG 0x1033
