#include <substep/device.hpp>

#include "base/text.hpp"
#include "compute/cl.hpp"
#include "compute/device_choice.hpp"
#include "system_driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace substep {
namespace {

DeviceKind kind_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceKind::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::other;
}

// Some drivers pad their strings with spaces or zeros.
std::string tidy(const std::string& text) {
  return std::string(trim(std::string_view(text).substr(0, text.find('\0'))));
}

// The standard fixes the forms "OpenCL 1.1 ..." and "OpenCL C 1.1 ...".
std::optional<std::string> obstacle_of(const cl::Device& device) {
  for (const std::string& version :
       {device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()}) {
    for (const char* too_old : {"OpenCL 1.0", "OpenCL 1.1", "OpenCL C 1.0", "OpenCL C 1.1"}) {
      if (version.starts_with(too_old)) return fmt::format("it has only {}, and Substep needs 1.2", too_old);
    }
  }
  if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return "its driver says that it is not available";
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) return "its driver has no compiler";
  return std::nullopt;
}

std::vector<cl_platform_id> installed_platforms() {
  cl_uint count = 0;
  if (!opencl_library_present() || clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  if (clGetPlatformIDs(count, platforms.data(), nullptr) != CL_SUCCESS) return {};
  return platforms;
}

// A driver with no hardware behind it fails here, and must not hide the others.
std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  cl_uint count = 0;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<cl_device_id> ids(count);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

bool is_empty_rusticl(cl_platform_id platform) {
  std::array<char, 64> name{};
  return clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr) == CL_SUCCESS &&
         std::string_view(name.data()) == "rusticl" && devices_of(platform).empty();
}

}  // namespace

std::string_view name(DeviceKind kind) {
  constexpr std::array<std::string_view, 3> names{"GPU", "CPU", "other"};
  return names.at(static_cast<std::size_t>(kind));
}

bool DeviceInfo::has_extension(std::string_view extension) const {
  return fmt::format(" {} ", extensions).find(fmt::format(" {} ", extension)) != std::string::npos;
}

DeviceInfo describe_device(cl_device_id device) {
  return with_cl_errors([&] {
    const auto wrapped = retained<cl::Device>(device);
    const cl::Platform platform(wrapped.getInfo<CL_DEVICE_PLATFORM>());
    DeviceInfo info{.id = device,
                    .platform_id = platform(),
                    .name = tidy(wrapped.getInfo<CL_DEVICE_NAME>()),
                    .vendor = tidy(wrapped.getInfo<CL_DEVICE_VENDOR>()),
                    .platform = tidy(platform.getInfo<CL_PLATFORM_NAME>()),
                    .driver = tidy(wrapped.getInfo<CL_DRIVER_VERSION>()),
                    .version = tidy(wrapped.getInfo<CL_DEVICE_VERSION>()),
                    .extensions = tidy(wrapped.getInfo<CL_DEVICE_EXTENSIONS>()),
                    .kind = kind_of(wrapped.getInfo<CL_DEVICE_TYPE>()),
                    .compute_units = std::max(wrapped.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U),
                    .clock_mhz = wrapped.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
                    .max_group_size = wrapped.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                    .memory_bytes = wrapped.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                    .max_buffer_bytes = wrapped.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()};
    info.double_precision = info.has_extension("cl_khr_fp64");
    info.obstacle = obstacle_of(wrapped);
    return info;
  });
}

std::vector<DeviceInfo> list_devices() {
  const std::vector<cl_platform_id> platforms = installed_platforms();
  std::vector<DeviceInfo> devices;
  for (cl_platform_id platform : platforms) {
    for (cl_device_id id : devices_of(platform)) devices.push_back(describe_device(id));
  }
  if (devices.empty()) {
    throw Error(fmt::format("{}. {}",
                            platforms.empty() ? "no OpenCL driver was found" : "no OpenCL driver has a device",
                            hidden_gpu_advice(devices).value_or(std::string(driver_advice()))));
  }
  return devices;
}

std::optional<std::string> hidden_gpu_advice(std::span<const DeviceInfo> devices) {
  const auto usable_gpu = [](const DeviceInfo& device) { return device.kind == DeviceKind::gpu && !device.obstacle; };
  if (std::any_of(devices.begin(), devices.end(), usable_gpu)) return std::nullopt;
  const std::vector<cl_platform_id> platforms = installed_platforms();
  if (std::none_of(platforms.begin(), platforms.end(), is_empty_rusticl)) return std::nullopt;
  return "Mesa's rusticl is installed, and lists a device only if RUSTICL_ENABLE names its driver: set it to iris for "
         "an Intel GPU, radeonsi for an AMD GPU, or llvmpipe for the CPU";
}

struct Compute::State {
  DeviceInfo device;
  cl::Context context;
  cl::CommandQueue queue;
};

Compute::Compute(DeviceInfo device, std::span<const cl_context_properties> properties) {
  std::vector<cl_context_properties> all{CL_CONTEXT_PLATFORM,
                                         reinterpret_cast<cl_context_properties>(device.platform_id)};
  all.insert(all.end(), properties.begin(), properties.end());
  all.push_back(0);
  with_cl_errors([&] {
    const auto wrapped = retained<cl::Device>(device.id);
    const cl::Context context(wrapped, all.data());
    const cl::CommandQueue queue(context, wrapped, CL_QUEUE_PROFILING_ENABLE);
    state_ = std::make_shared<const State>(State{.device = std::move(device), .context = context, .queue = queue});
  });
}

const DeviceInfo& Compute::device() const {
  return state_->device;
}

cl_context Compute::context() const {
  return state_->context();
}

cl_command_queue Compute::queue() const {
  return state_->queue();
}

}  // namespace substep
