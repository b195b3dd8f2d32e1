#include "compute/cl.hpp"

#include <fmt/format.h>

#include <array>

namespace substep {
namespace {

struct KnownCode {
  cl_int code;
  std::string_view name;
  std::string_view meaning;
};

constexpr std::string_view out_of_memory = "the device is out of memory; use a smaller size or close other programs";
constexpr std::string_view device_lost = "the device was lost or reset, or ran out of resources";

constexpr std::array<KnownCode, 17> known_codes{{
    {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE", "the device was lost, or another program holds it"},
    {CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE", "the driver has no OpenCL C compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE", out_of_memory},
    {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES", device_lost},
    {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY", "the host is out of memory"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", device_lost},
    {CL_INVALID_VALUE, "CL_INVALID_VALUE", ""},
    {CL_INVALID_CONTEXT, "CL_INVALID_CONTEXT", ""},
    {CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE", "the queue is not valid, or its device was lost"},
    {CL_INVALID_MEM_OBJECT, "CL_INVALID_MEM_OBJECT", ""},
    {CL_INVALID_KERNEL_ARGS, "CL_INVALID_KERNEL_ARGS", "a kernel argument was not set"},
    {CL_INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE", ""},
    {CL_INVALID_OPERATION, "CL_INVALID_OPERATION", ""},
    {CL_INVALID_GL_OBJECT, "CL_INVALID_GL_OBJECT", ""},
    {CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE", "the buffer is larger than the device allows"},
    {CL_INVALID_PROPERTY, "CL_INVALID_PROPERTY", ""},
    {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR", "OpenGL runs on another device"},
}};

}  // namespace

std::string describe_failure(std::string_view call, cl_int code) {
  for (const KnownCode& known : known_codes) {
    if (known.code != code) continue;
    return fmt::format("{} failed with {} ({}){}{}", call, known.name, code, known.meaning.empty() ? "" : ": ",
                       known.meaning);
  }
  return fmt::format("{} failed with OpenCL error {}", call, code);
}

void check(cl_int code, std::string_view call) {
  if (code != CL_SUCCESS) throw Error(describe_failure(call, code));
}

}  // namespace substep
