// Counts live objects and open maps, and fails allocations. It is the outermost part, so it sees only the program's
// calls.

#include "layer.hpp"

#include <tuple>

namespace substep::test_driver {
namespace {

using Table = cl_icd_dispatch;
Table below;

// Every reference that the program holds counts as an object.
template <auto function>
constexpr auto creating = [](auto... arguments) {
  auto* object = (below.*function)(arguments...);
  if (object != nullptr) count(&Counts::live_objects);
  return object;
};

template <auto function, int change>
constexpr auto referring = [](auto object) {
  count(&Counts::live_objects, change);
  return (below.*function)(object);
};

template <auto function>
constexpr auto with_event = [](auto... arguments) {
  const cl_int status = (below.*function)(arguments...);
  const cl_event* event = std::get<sizeof...(arguments) - 1>(std::tie(arguments...));
  if (status == CL_SUCCESS && event != nullptr) count(&Counts::live_objects);
  return status;
};

template <auto... functions>
void wrap_creators(Table& table) {
  ((table.*functions = creating<functions>), ...);
}

template <int change, auto... functions>
void wrap_references(Table& table) {
  ((table.*functions = referring<functions, change>), ...);
}

template <auto... functions>
void wrap_enqueues(Table& table) {
  ((table.*functions = with_event<functions>), ...);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  if (count(&Counts::allocations) == faults().failing_allocation) {
    return refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  }
  return creating<&Table::clCreateBuffer>(context, flags, size, host, status);
}

}  // namespace

void wrap_for_objects(Table& table) {
  below = table;
  wrap_creators<&Table::clCreateContext, &Table::clCreateCommandQueue, &Table::clCreateProgramWithSource,
                &Table::clCreateProgramWithBinary, &Table::clCreateKernel, &Table::clCreateImage,
                &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture, &Table::clCreateBufferWithProperties,
                &Table::clCreateUserEvent>(table);
  wrap_references<1, &Table::clRetainContext, &Table::clRetainCommandQueue, &Table::clRetainMemObject,
                  &Table::clRetainProgram, &Table::clRetainKernel, &Table::clRetainEvent>(table);
  wrap_references<-1, &Table::clReleaseContext, &Table::clReleaseCommandQueue, &Table::clReleaseMemObject,
                  &Table::clReleaseProgram, &Table::clReleaseKernel, &Table::clReleaseEvent>(table);
  wrap_enqueues<&Table::clEnqueueNDRangeKernel, &Table::clEnqueueReadBuffer, &Table::clEnqueueWriteBuffer,
                &Table::clEnqueueCopyBuffer, &Table::clEnqueueFillBuffer, &Table::clEnqueueMarkerWithWaitList,
                &Table::clEnqueueAcquireGLObjects, &Table::clEnqueueReleaseGLObjects>(table);

  table.clCreateBuffer = create_buffer;
  table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* made) {
    const cl_int status = below.clCreateKernelsInProgram(program, room, kernels, made);
    if (status == CL_SUCCESS && kernels != nullptr)
      count(&Counts::live_objects, static_cast<int>(made != nullptr ? *made : room));
    return status;
  };
  table.clEnqueueMapBuffer = [](auto... arguments) {
    void* mapping = below.clEnqueueMapBuffer(arguments...);
    const cl_event* event = std::get<sizeof...(arguments) - 2>(std::tie(arguments...));
    if (mapping != nullptr) count(&Counts::open_maps);
    if (mapping != nullptr && event != nullptr) count(&Counts::live_objects);
    return mapping;
  };
  table.clEnqueueUnmapMemObject = [](auto... arguments) {
    count(&Counts::open_maps, -1);
    return with_event<&Table::clEnqueueUnmapMemObject>(arguments...);
  };
}

}  // namespace substep::test_driver
