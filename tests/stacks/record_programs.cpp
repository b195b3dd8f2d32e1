// Preloaded into a program, this saves every OpenCL program that it builds from source, for other compilers to try.
// Each becomes NAME.cl and NAME.options in the folder that SUBSTEP_RECORDED_PROGRAMS names.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <string>

namespace {

std::string source_of(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string source(size, '\0');
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  return source.substr(0, source.find('\0'));
}

}  // namespace

extern "C" cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id* devices,
                                 const char* options, void (*notify)(cl_program, void*), void* user_data) {
  const auto build = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  const cl_int status = build(program, device_count, devices, options, notify, user_data);
  const char* folder = std::getenv("SUBSTEP_RECORDED_PROGRAMS");
  const std::string source = source_of(program);
  if (status == CL_SUCCESS && folder != nullptr && !source.empty()) {
    const std::string given = options != nullptr ? options : "";
    const std::string name = std::string(folder) + "/" + std::to_string(std::hash<std::string>{}(given + source));
    std::ofstream(name + ".options") << given << '\n';
    std::ofstream(name + ".cl") << source;
  }
  return status;
}
