#pragma once

#include <substep/opencl.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace substep {

enum class DeviceKind { gpu, cpu, other };
[[nodiscard]] std::string_view name(DeviceKind kind);

struct DeviceInfo {
  cl_device_id id = nullptr;
  cl_platform_id platform_id = nullptr;
  std::string name;
  std::string vendor;
  std::string platform;
  std::string driver;
  std::string version;
  std::string extensions;
  DeviceKind kind = DeviceKind::other;
  std::uint32_t compute_units = 1;
  std::uint32_t clock_mhz = 0;
  std::size_t max_group_size = 1;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  bool double_precision = false;
  std::optional<std::string> obstacle = std::nullopt;  ///< Why Substep cannot run on it. Empty if it can.

  [[nodiscard]] bool has_extension(std::string_view extension) const;
};

[[nodiscard]] DeviceInfo describe_device(cl_device_id device);

/// Every device of every OpenCL driver. Throws Error, saying what to install, if there is none.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

/// Picks by index into `devices`, or by a part of the name in any letter case. Throws InputError on no match, listing
/// the choices, and for a device with an obstacle. With nothing wanted, picks the fastest usable GPU, or failing that
/// the fastest usable device; of two that are about as fast, the first. Where several differ, it times a small kernel
/// on each, once, and keeps the results in the user's cache folder.
[[nodiscard]] DeviceInfo choose_device(std::span<const DeviceInfo> devices, const std::optional<std::string>& wanted);

/// Owns a context and an in-order queue with profiling, on one device. Copies share them.
class Compute {
 public:
  /// `properties` are added to the context's: pairs of name and value, with no terminator.
  explicit Compute(DeviceInfo device, std::span<const cl_context_properties> properties = {});

  [[nodiscard]] const DeviceInfo& device() const;
  [[nodiscard]] cl_context context() const;
  [[nodiscard]] cl_command_queue queue() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace substep
