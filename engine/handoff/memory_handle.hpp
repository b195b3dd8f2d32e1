#pragma once

// How the operating system names device memory between APIs: by a file descriptor on Linux, and a handle on Windows.

#include "gl/gl.hpp"

#include <substep/opencl.hpp>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>

namespace substep {

/// What each API calls that kind of name.
struct MemoryHandleKind {
  const char* vulkan_library;
  const char* vulkan_extension;
  VkExternalMemoryHandleTypeFlagBits vulkan_type;
  const char* opencl_extension;
  cl_ulong opencl_property;
  const char* gl_extension;
  int Gl::*gl_has_extension;
};
[[nodiscard]] MemoryHandleKind memory_handle_kind();

/// Null if Vulkan's loader is not installed. It is never unloaded: the driver behind it shares libraries with OpenGL's.
[[nodiscard]] PFN_vkGetInstanceProcAddr load_vulkan();

/// Names one allocation, to any number of importers.
class MemoryHandle {
 public:
  /// Throws Error. Windows allows only one for each allocation.
  MemoryHandle(PFN_vkGetInstanceProcAddr loader, VkInstance instance, VkDevice device, VkDeviceMemory memory);
  MemoryHandle(const MemoryHandle&) = delete;
  MemoryHandle& operator=(const MemoryHandle&) = delete;
  ~MemoryHandle();

  /// Calls `import_memory` with the value for MemoryHandleKind::opencl_property. That must throw if the import fails.
  void lend(const std::function<void(cl_ulong)>& import_memory) const;
  /// Throws Error.
  void import_to(const Gl& gl, GLuint memory_object, std::size_t bytes) const;

 private:
  std::intptr_t value_ = 0;
};

}  // namespace substep
