// The way in where the ICD loader ignores layers, as CUDA's and Wine's do: this library is also preloaded, and has
// functions with OpenCL's own names.

#include "layer/inside/driver.hpp"
#include "layer/inside/preload.hpp"

#include <string_view>
#include <tuple>

// Every function that hooks.cpp hooks, with its count of parameters.
// clang-format off
#define SUBSTEP_HOOKED_FUNCTIONS(X) \
  X(clCreateCommandQueue, 4) \
  X(clCreateCommandQueueWithProperties, 4) \
  X(clGetCommandQueueInfo, 5) \
  X(clRetainCommandQueue, 1) \
  X(clReleaseCommandQueue, 1) \
  X(clReleaseKernel, 1) \
  X(clGetEventProfilingInfo, 5) \
  X(clCreateUserEvent, 2) \
  X(clSetUserEventStatus, 2) \
  X(clSetEventCallback, 4) \
  X(clFinish, 1) \
  X(clFlush, 1) \
  X(clWaitForEvents, 2) \
  X(clBuildProgram, 6) \
  X(clEnqueueNDRangeKernel, 9) \
  X(clEnqueueTask, 5) \
  X(clEnqueueNativeKernel, 10) \
  X(clEnqueueReadBuffer, 9) \
  X(clEnqueueWriteBuffer, 9) \
  X(clEnqueueMapBuffer, 10) \
  X(clEnqueueCopyBuffer, 9) \
  X(clEnqueueFillBuffer, 9) \
  X(clEnqueueReadBufferRect, 14) \
  X(clEnqueueWriteBufferRect, 14) \
  X(clEnqueueCopyBufferRect, 13) \
  X(clEnqueueReadImage, 11) \
  X(clEnqueueWriteImage, 11) \
  X(clEnqueueMapImage, 12) \
  X(clEnqueueCopyImage, 9) \
  X(clEnqueueFillImage, 8) \
  X(clEnqueueCopyImageToBuffer, 9) \
  X(clEnqueueCopyBufferToImage, 9) \
  X(clEnqueueSVMMemcpy, 8) \
  X(clEnqueueSVMMap, 8) \
  X(clEnqueueSVMMemFill, 8) \
  X(clEnqueueSVMUnmap, 5) \
  X(clEnqueueUnmapMemObject, 6) \
  X(clEnqueueMigrateMemObjects, 7) \
  X(clEnqueueAcquireGLObjects, 6) \
  X(clEnqueueReleaseGLObjects, 6) \
  X(clEnqueueAcquireEGLObjectsKHR, 6) \
  X(clEnqueueReleaseEGLObjectsKHR, 6)
// clang-format on

namespace substep::layer {
namespace {

Table find_loaders_functions() {
  Table table{};
#define SUBSTEP_FIND(name, count) table.name = reinterpret_cast<decltype(table.name)>(find_in_loader(#name));
  SUBSTEP_HOOKED_FUNCTIONS(SUBSTEP_FIND)
  // The layer calls these itself.
  SUBSTEP_FIND(clGetDeviceInfo, 5)
  SUBSTEP_FIND(clGetEventInfo, 5)
  SUBSTEP_FIND(clGetImageInfo, 5)
  SUBSTEP_FIND(clGetKernelInfo, 5)
  SUBSTEP_FIND(clReleaseEvent, 1)
  SUBSTEP_FIND(clRetainEvent, 1)
  return table;
}

// A loader sets its layers up when it is first asked for a platform, which is before any of the hooked functions.
const Table& preloaded_table() {
  static const Table table = loaded_as_layer() ? find_loaders_functions() : hooked_table(find_loaders_functions());
  return table;
}

template <typename Function>
struct Signature;

template <typename Returned, typename... Taken>
struct Signature<Returned (*)(Taken...)> {
  using Result = Returned;
  using Parameters = std::tuple<Taken...>;
};

}  // namespace
}  // namespace substep::layer

// The definitions take their types from the table, so a wrong count does not compile.
// NOLINTBEGIN
#define SUBSTEP_LIST_1(item, name) item(name, 0)
#define SUBSTEP_LIST_2(item, name) SUBSTEP_LIST_1(item, name), item(name, 1)
#define SUBSTEP_LIST_3(item, name) SUBSTEP_LIST_2(item, name), item(name, 2)
#define SUBSTEP_LIST_4(item, name) SUBSTEP_LIST_3(item, name), item(name, 3)
#define SUBSTEP_LIST_5(item, name) SUBSTEP_LIST_4(item, name), item(name, 4)
#define SUBSTEP_LIST_6(item, name) SUBSTEP_LIST_5(item, name), item(name, 5)
#define SUBSTEP_LIST_7(item, name) SUBSTEP_LIST_6(item, name), item(name, 6)
#define SUBSTEP_LIST_8(item, name) SUBSTEP_LIST_7(item, name), item(name, 7)
#define SUBSTEP_LIST_9(item, name) SUBSTEP_LIST_8(item, name), item(name, 8)
#define SUBSTEP_LIST_10(item, name) SUBSTEP_LIST_9(item, name), item(name, 9)
#define SUBSTEP_LIST_11(item, name) SUBSTEP_LIST_10(item, name), item(name, 10)
#define SUBSTEP_LIST_12(item, name) SUBSTEP_LIST_11(item, name), item(name, 11)
#define SUBSTEP_LIST_13(item, name) SUBSTEP_LIST_12(item, name), item(name, 12)
#define SUBSTEP_LIST_14(item, name) SUBSTEP_LIST_13(item, name), item(name, 13)
#define SUBSTEP_SIGNATURE(name) substep::layer::Signature<decltype(substep::layer::Table::name)>
#define SUBSTEP_PARAMETER(name, index) std::tuple_element_t<index, SUBSTEP_SIGNATURE(name)::Parameters> argument_##index
#define SUBSTEP_ARGUMENT(name, index) argument_##index
#define SUBSTEP_DEFINE(name, count)                                                                \
  extern "C" SUBSTEP_SIGNATURE(name)::Result name(SUBSTEP_LIST_##count(SUBSTEP_PARAMETER, name)) { \
    return substep::layer::preloaded_table().name(SUBSTEP_LIST_##count(SUBSTEP_ARGUMENT, name));   \
  }
SUBSTEP_HOOKED_FUNCTIONS(SUBSTEP_DEFINE)

void* substep::layer::opencl_hook_for(const char* name, void* found) {
  // The loader looks the same names up in each driver, and must get the driver's own.
  if (!lies_in_loader(found)) return found;
#define SUBSTEP_MATCH(function, count) \
  if (std::string_view(name) == #function) return reinterpret_cast<void*>(&function);
  SUBSTEP_HOOKED_FUNCTIONS(SUBSTEP_MATCH)
  return found;
}
// NOLINTEND
