#include "base/windows.hpp"
#include "handoff/memory_handle.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <vulkan/vulkan_win32.h>

#include <bit>

namespace substep {

MemoryHandleKind memory_handle_kind() {
  return {.vulkan_library = "vulkan-1.dll",
          .vulkan_extension = VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
          .vulkan_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
          .opencl_extension = "cl_khr_external_memory_win32",
          .opencl_property = 0x2061,
          .gl_extension = "GL_EXT_memory_object_win32",
          .gl_has_extension = &Gl::EXT_memory_object_win32};
}

PFN_vkGetInstanceProcAddr load_vulkan() {
  HMODULE library = LoadLibraryExA(memory_handle_kind().vulkan_library, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(function_in(library, "vkGetInstanceProcAddr"));
}

MemoryHandle::MemoryHandle(PFN_vkGetInstanceProcAddr loader, VkInstance instance, VkDevice device,
                           VkDeviceMemory memory) {
  const VkMemoryGetWin32HandleInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
                                           .memory = memory,
                                           .handleType = memory_handle_kind().vulkan_type};
  HANDLE handle = nullptr;
  const auto export_memory =
      reinterpret_cast<PFN_vkGetMemoryWin32HandleKHR>(loader(instance, "vkGetMemoryWin32HandleKHR"));
  if (const int result = export_memory(device, &info, &handle); result < VK_SUCCESS)
    throw Error(fmt::format("vkGetMemoryWin32HandleKHR failed with Vulkan error {}", result));
  value_ = std::bit_cast<std::intptr_t>(handle);
}

MemoryHandle::~MemoryHandle() {
  CloseHandle(std::bit_cast<HANDLE>(value_));
}

// An import holds the memory by a reference of its own, and leaves the handle alone.
void MemoryHandle::lend(const std::function<void(cl_ulong)>& import_memory) const {
  import_memory(static_cast<cl_ulong>(value_));
}

void MemoryHandle::import_to(const Gl& gl, GLuint memory_object, std::size_t bytes) const {
  gl.ImportMemoryWin32HandleEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, std::bit_cast<HANDLE>(value_));
  check_gl(gl, "importing Vulkan's memory");
}

}  // namespace substep
