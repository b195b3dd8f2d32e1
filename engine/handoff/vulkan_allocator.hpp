#pragma once

#include "handoff/device_match.hpp"
#include "handoff/memory_handle.hpp"

#include <memory>

namespace substep {

/// Allocates device memory that other APIs can import. Vulkan is loaded at run time, and used for nothing else.
class VulkanAllocator {
 public:
  struct Device;

  class Memory {
   public:
    Memory(std::shared_ptr<const Device> device, std::size_t bytes);
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    /// The size of the allocation, which importers must be told. At least what was asked for.
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] const MemoryHandle& handle() const;

   private:
    struct State;
    std::unique_ptr<State> state_;
  };

  /// Throws Error, with the reason, if Vulkan or that device is not there.
  explicit VulkanAllocator(const DeviceUuid& uuid);

  [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t bytes) const {
    return std::make_unique<Memory>(device_, bytes);
  }

 private:
  std::shared_ptr<const Device> device_;
};

}  // namespace substep
