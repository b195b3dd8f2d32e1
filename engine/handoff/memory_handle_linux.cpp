#include "handoff/memory_handle.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace substep {

MemoryHandleKind memory_handle_kind() {
  return {.vulkan_library = "libvulkan.so.1",
          .vulkan_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
          .vulkan_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
          .opencl_extension = "cl_khr_external_memory_opaque_fd",
          .opencl_property = 0x2060,
          .gl_extension = "GL_EXT_memory_object_fd",
          .gl_has_extension = &Gl::EXT_memory_object_fd};
}

PFN_vkGetInstanceProcAddr load_vulkan() {
  void* library = dlopen(memory_handle_kind().vulkan_library, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

MemoryHandle::MemoryHandle(PFN_vkGetInstanceProcAddr loader, VkInstance instance, VkDevice device,
                           VkDeviceMemory memory) {
  const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                  .memory = memory,
                                  .handleType = memory_handle_kind().vulkan_type};
  int descriptor = -1;
  const auto export_memory = reinterpret_cast<PFN_vkGetMemoryFdKHR>(loader(instance, "vkGetMemoryFdKHR"));
  if (const int result = export_memory(device, &info, &descriptor); result < VK_SUCCESS)
    throw Error(fmt::format("vkGetMemoryFdKHR failed with Vulkan error {}", result));
  value_ = descriptor;
}

MemoryHandle::~MemoryHandle() {
  close(static_cast<int>(value_));
}

// An import that succeeds takes the descriptor over, so each gets one of its own.
void MemoryHandle::lend(const std::function<void(cl_ulong)>& import_memory) const {
  const int copy = fcntl(static_cast<int>(value_), F_DUPFD_CLOEXEC, 0);
  if (copy < 0) throw Error("cannot pass Vulkan's memory on: " + system_reason());
  try {
    import_memory(static_cast<cl_ulong>(copy));
  } catch (...) {
    close(copy);
    throw;
  }
}

void MemoryHandle::import_to(const Gl& gl, GLuint memory_object, std::size_t bytes) const {
  lend([&](cl_ulong descriptor) {
    gl.ImportMemoryFdEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, static_cast<GLint>(descriptor));
    check_gl(gl, "importing Vulkan's memory");
  });
}

}  // namespace substep
