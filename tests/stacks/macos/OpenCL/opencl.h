// Apple's has none of the extensions of Khronos's cl_ext.h.
#include <OpenCL/cl.h>
#include <CL/cl_gl.h>
