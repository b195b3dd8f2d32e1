// Faults in what the driver says: about its device, and about when commands ran.

#include "layer.hpp"

#include <algorithm>
#include <array>

namespace substep::test_driver {
namespace {

constexpr cl_ulong wrong_unit = 42;  // As one of Apple's drivers is reported to be out by.
constexpr cl_ulong one_second = 1'000'000'000;

cl_icd_dispatch below;

std::string extensions_of(cl_device_id device) {
  std::size_t size = 0;
  below.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, nullptr, &size);
  std::string list(size, '\0');
  below.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, list.data(), nullptr);
  list.resize(list.find('\0'));  // Wine counts more bytes than it writes.
  return list;
}

cl_int get_device_info(cl_device_id device, cl_device_info what, size_t room, void* value, size_t* size) {
  const Faults now = faults();
  if (what == CL_DEVICE_EXTENSIONS) {
    constexpr std::string_view doubles = "cl_khr_fp64";
    std::string list = extensions_of(device);
    if (now.sharing != Sharing::absent)
      list += now.nvidia_sharing ? " cl_khr_gl_sharing cl_nv_d3d11_sharing" : " cl_khr_gl_sharing cl_khr_d3d11_sharing";
    if (now.no_doubles && list.find(doubles) != std::string::npos) list.erase(list.find(doubles), doubles.size());
    return answer(list.c_str(), list.size() + 1, room, value, size);
  }
  if (what == CL_DEVICE_DOUBLE_FP_CONFIG && now.no_doubles) {
    const cl_device_fp_config none = 0;
    return answer(&none, sizeof none, room, value, size);
  }
  if (what == CL_DEVICE_VERSION && now.old_device == number_of(device)) {
    constexpr std::string_view version = "OpenCL 1.1 Mesa";
    return answer(version.data(), version.size() + 1, room, value, size);
  }
  if (what == CL_DEVICE_TYPE && now.pose_as_gpu) {
    const cl_device_type type = CL_DEVICE_TYPE_GPU;
    return answer(&type, sizeof type, room, value, size);
  }
  const std::array<std::size_t, 3> ones{1, 1, 1};
  if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE && now.single_item_groups) {
    return answer(ones.data(), sizeof(std::size_t), room, value, size);
  }
  if (what == CL_DEVICE_MAX_WORK_ITEM_SIZES && now.single_item_groups) {
    return answer(ones.data(), sizeof ones, room, value, size);
  }
  return below.clGetDeviceInfo(device, what, room, value, size);
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info what, size_t room, void* value, size_t* size) {
  const Platform posed = faults().platform;
  if (what != CL_PLATFORM_NAME || posed == Platform::own)
    return below.clGetPlatformInfo(platform, what, room, value, size);
  const std::string name = posed == Platform::intel ? "Intel(R) OpenCL Graphics" : "rusticl";
  return answer(name.c_str(), name.size() + 1, room, value, size);
}

cl_int get_profiling_info(cl_event event, cl_profiling_info what, size_t room, void* value, size_t* size) {
  cl_ulong time = 0;
  const cl_int status = below.clGetEventProfilingInfo(event, what, sizeof time, &time, nullptr);
  if (status != CL_SUCCESS) return status;
  switch (faults().timestamps) {
    case Timestamps::honest: break;
    case Timestamps::zero: time = 0; break;
    case Timestamps::too_fast: time *= wrong_unit; break;
    case Timestamps::too_slow: time /= wrong_unit; break;
    case Timestamps::reversed: time = ~time; break;
    case Timestamps::start_before_submit: time += what == CL_PROFILING_COMMAND_SUBMIT ? one_second : 0; break;
  }
  return answer(&time, sizeof time, room, value, size);
}

}  // namespace

int number_of(cl_device_id device) {
  cl_platform_id platform = nullptr;
  below.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  std::array<cl_device_id, 16> devices{};
  below.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
  return static_cast<int>(std::find(devices.begin(), devices.end(), device) - devices.begin()) + 1;
}

void wrap_for_descriptions(cl_icd_dispatch& table) {
  below = table;
  table.clGetPlatformInfo = get_platform_info;
  table.clGetDeviceIDs = [](auto... arguments) {
    return faults().no_devices ? CL_DEVICE_NOT_FOUND : below.clGetDeviceIDs(arguments...);
  };
  table.clGetDeviceInfo = get_device_info;
  table.clGetEventProfilingInfo = get_profiling_info;
}

}  // namespace substep::test_driver
