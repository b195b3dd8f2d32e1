#include <substep/device.hpp>

#include "compute/cl.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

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
    return info;
  });
}

std::vector<DeviceInfo> list_devices() {
  std::array<cl_platform_id, 64> platforms{};
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(platforms.size(), platforms.data(), &platform_count) != CL_SUCCESS) platform_count = 0;

  std::vector<DeviceInfo> devices;
  for (cl_platform_id platform : std::span(platforms).first(std::min<std::size_t>(platform_count, platforms.size()))) {
    // A driver with no hardware behind it fails here, and must not hide the others.
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl_device_id> ids(count);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS) continue;
    for (cl_device_id id : ids) devices.push_back(describe_device(id));
  }
  if (devices.empty()) {
    throw Error(fmt::format("{}. Install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian: pocl-opencl-icd)",
                            platform_count == 0 ? "no OpenCL driver was found" : "no OpenCL driver has a device"));
  }
  return devices;
}

DeviceInfo choose_device(std::span<const DeviceInfo> devices, const std::optional<std::string>& wanted) {
  if (devices.empty()) throw Error("there is no OpenCL device to choose from");
  if (!wanted) {
    const auto strength = [](const DeviceInfo& d) { return d.kind == DeviceKind::gpu ? d.compute_units : 0U; };
    return *std::max_element(devices.begin(), devices.end(),
                             [&](const DeviceInfo& a, const DeviceInfo& b) { return strength(a) < strength(b); });
  }

  // One or two digits are an index. More are a name, such as "4090".
  const bool is_index = wanted->size() <= 2 && wanted->find_first_not_of("0123456789") == std::string::npos;
  std::string choices;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const DeviceInfo& device = devices[index];
    const std::string names = lower(fmt::format("{} {} {}", device.name, device.platform, name(device.kind)));
    if (is_index ? *wanted == std::to_string(index) : names.find(lower(*wanted)) != std::string::npos) return device;
    choices += fmt::format("{}{} ({})", index == 0 ? "" : ", ", index, device.name);
  }
  throw InputError(fmt::format("no OpenCL device matches '{}'; the devices are {}", *wanted, choices));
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
