// The zero-copy path: Vulkan allocates each slot, and OpenCL and OpenGL both import it.
// The slots' events and fences order the two, so no shared semaphores are needed.

#include "compute/cl.hpp"
#include "handoff/gl_device.hpp"
#include "handoff/native.hpp"
#include "handoff/paths.hpp"
#include "handoff/slot_handoff.hpp"
#include "handoff/vulkan_allocator.hpp"

#include <fmt/format.h>

namespace substep {
namespace {

// From OpenCL 3.0 and cl_khr_external_memory, which 1.2's headers lack.
using CreateBuffer = cl_mem (*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);
using Transfer = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);

struct Functions {
  CreateBuffer create_buffer = nullptr;
  Transfer acquire = nullptr;  ///< These two are absent from early revisions of the extension.
  Transfer release = nullptr;
};

using GlMemory = GlObject<&Gl::CreateMemoryObjectsEXT, &Gl::DeleteMemoryObjectsEXT>;

// In the reverse of the order in which they must go.
struct SharedSlot {
  std::unique_ptr<VulkanAllocator::Memory> memory;
  GlMemory imported;
  GlBuffer drawn;
  cl::Buffer written;
};

class ExternalMemory final : public SlotHandoff {
 public:
  ExternalMemory(const Gl& table, const Compute& compute, const VulkanAllocator& allocator, Functions functions,
                 std::size_t bytes)
      : SlotHandoff(table, bytes), functions_(functions) {
    for (Slot slot = 0; slot < slot_count; ++slot) {
      slots_.push_back({.memory = allocator.allocate(bytes), .imported = GlMemory(gl()), .drawn = GlBuffer(gl())});
      import_to_gl(slots_.back());
      import_to_cl(slots_.back(), compute.context());
    }
  }

  [[nodiscard]] HandoffPath path() const override { return HandoffPath::external_memory; }

  [[nodiscard]] cl_mem begin_write(cl_command_queue queue, Slot slot) override {
    transfer(functions_.acquire, queue, slot, "clEnqueueAcquireExternalMemObjectsKHR");
    return slots_[slot].written();
  }

  void end_write(cl_command_queue queue, Slot slot, std::size_t /*bytes*/) override {
    transfer(functions_.release, queue, slot, "clEnqueueReleaseExternalMemObjectsKHR");
  }

 private:
  void import_to_gl(SharedSlot& slot) const {
    slot.memory->handle().import_to(gl(), slot.imported.name(), slot.memory->bytes());
    gl().BindBuffer(GL_COPY_WRITE_BUFFER, slot.drawn.name());
    gl().BufferStorageMemEXT(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(slot.memory->bytes()), slot.imported.name(),
                             0);
    check_gl(gl(), "making a buffer of Vulkan's memory");
  }

  void import_to_cl(SharedSlot& slot, cl_context context) const {
    slot.memory->handle().lend([&](cl_ulong handle) {
      const std::array<cl_ulong, 3> properties{memory_handle_kind().opencl_property, handle, 0};
      cl_int result = CL_SUCCESS;
      slot.written = cl::Buffer(functions_.create_buffer(context, properties.data(), CL_MEM_READ_WRITE,
                                                         slot.memory->bytes(), nullptr, &result));
      check(result, "clCreateBufferWithProperties");
    });
  }

  void transfer(Transfer function, cl_command_queue queue, Slot slot, std::string_view call) {
    if (function != nullptr) check(function(queue, 1, &slots_[slot].written(), 0, nullptr, nullptr), call);
  }

  [[nodiscard]] GLuint take_over(Slot slot, std::size_t /*bytes*/) override { return slots_[slot].drawn.name(); }

  Functions functions_;
  std::vector<SharedSlot> slots_;
};

}  // namespace

HandoffFactory external_memory_factory(const Gl& gl, const Compute& compute) {
  const DeviceInfo& device = compute.device();
  const MemoryHandleKind kind = memory_handle_kind();
  if (!device.has_extension(kind.opencl_extension))
    throw Error(fmt::format("the OpenCL driver lacks {}", kind.opencl_extension));
  if (gl.*kind.gl_has_extension == 0) throw Error(fmt::format("the OpenGL driver lacks {}", kind.gl_extension));
  const std::optional<DeviceUuid> uuid = device_uuid(device);
  if (!uuid || uuid != device_uuid(gl)) throw Error("OpenCL and OpenGL are on different devices");

  const auto extension = [&](const char* name) {
    return reinterpret_cast<Transfer>(clGetExtensionFunctionAddressForPlatform(device.platform_id, name));
  };
  const Functions functions{
      .create_buffer = reinterpret_cast<CreateBuffer>(find_opencl_function("clCreateBufferWithProperties")),
      .acquire = extension("clEnqueueAcquireExternalMemObjectsKHR"),
      .release = extension("clEnqueueReleaseExternalMemObjectsKHR")};
  if (functions.create_buffer == nullptr) throw Error("the OpenCL loader is older than 3.0");

  return [&gl, compute, allocator = VulkanAllocator(*uuid), functions](std::size_t bytes) {
    return std::make_unique<ExternalMemory>(gl, compute, allocator, functions, bytes);
  };
}

}  // namespace substep
