// cl_khr_gl_sharing, for a driver without it. A shared buffer is an ordinary one beside a persistent mapping of
// OpenGL's. An acquire fills the mapping with rubbish, and only the end of the release puts the real bytes there, so
// OpenGL shows the rubbish if it reads the buffer at any time between the two.

#include "sharing.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <utility>

namespace substep::test_driver {
namespace {

cl_icd_dispatch below;

struct Shared {
  SharedResource resource;
  int references = 1;
  bool acquired = false;
};
std::mutex mutex;
std::map<cl_mem, Shared> shared;
std::map<std::pair<cl_kernel, cl_uint>, cl_mem> shared_arguments;

void require_acquired(cl_mem buffer) {
  if (const auto found = shared.find(buffer); found != shared.end()) {
    require(found->second.acquired, "a shared buffer was used without an acquire");
  }
}

cl_context create_context(const cl_context_properties* properties, cl_uint device_count, const cl_device_id* devices,
                          void (*notify)(const char*, const void*, size_t, void*), void* user, cl_int* status) {
  std::vector<cl_context_properties> kept;
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    const bool for_gl = properties[0] >= CL_GL_CONTEXT_KHR && properties[0] <= CL_CGL_SHAREGROUP_KHR;
    if (for_gl && faults().sharing == Sharing::refused) return refuse(status, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    if (!for_gl || faults().sharing == Sharing::absent) kept.insert(kept.end(), properties, properties + 2);
  }
  kept.push_back(0);
  return below.clCreateContext(kept.data(), device_count, devices, notify, user, status);
}

cl_mem create_from_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int* status) {
  if (faults().sharing == Sharing::absent) return below.clCreateFromGLBuffer(context, flags, buffer, status);
  constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  GLint size = 0;
  glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
  if (size == 0) return refuse(status, CL_INVALID_GL_OBJECT);
  glNamedBufferStorage(buffer, size, nullptr, access);  // Immutable, so OpenGL itself now refuses to orphan it.

  const auto bytes = static_cast<std::size_t>(size);
  cl_mem memory = below.clCreateBuffer(context, flags, bytes, nullptr, status);
  void* mapping = glMapNamedBufferRange(buffer, 0, size, access);
  add_shared(memory, {.spoil = [=] { std::memset(mapping, rubbish, bytes); },
                      .deliver =
                          [=](cl_command_queue queue, cl_mem from) {
                            below.clEnqueueReadBuffer(queue, from, CL_FALSE, 0, bytes, mapping, 0, nullptr, nullptr);
                          },
                      .exists = [=] { return glIsBuffer(buffer) == GL_TRUE; }});
  return memory;
}

cl_int acquire(cl_command_queue queue, cl_uint buffer_count, const cl_mem* buffers, cl_uint wait_count,
               const cl_event* waits, cl_event* event) {
  if (faults().sharing == Sharing::absent) {
    return below.clEnqueueAcquireGLObjects(queue, buffer_count, buffers, wait_count, waits, event);
  }
  note_acquire(buffer_count, buffers);
  return below.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

cl_int release(cl_command_queue queue, cl_uint buffer_count, const cl_mem* buffers, cl_uint wait_count,
               const cl_event* waits, cl_event* event) {
  if (faults().sharing == Sharing::absent) {
    return below.clEnqueueReleaseGLObjects(queue, buffer_count, buffers, wait_count, waits, event);
  }
  note_release(queue, buffer_count, buffers);
  return below.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

void add_reference(cl_mem buffer, int change) {
  const std::lock_guard lock(mutex);
  const auto found = shared.find(buffer);
  if (found == shared.end()) return;
  found->second.references += change;
  if (found->second.references > 0) return;
  require(!found->second.acquired, "a shared buffer was destroyed while acquired");
  require(found->second.resource.exists(), "a resource went before the OpenCL object over it");
  shared.erase(found);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  cl_mem buffer = nullptr;
  if (size == sizeof(cl_mem) && value != nullptr) std::memcpy(&buffer, value, size);
  const std::lock_guard lock(mutex);
  shared_arguments.erase({kernel, index});
  if (shared.contains(buffer)) shared_arguments[{kernel, index}] = buffer;
  return below.clSetKernelArg(kernel, index, size, value);
}

void check_arguments(cl_kernel kernel) {
  const std::lock_guard lock(mutex);
  for (const auto& [argument, buffer] : shared_arguments) {
    if (argument.first == kernel) require_acquired(buffer);
  }
}

}  // namespace

void require(bool holds, const char* rule) {
  const std::lock_guard lock(layer().mutex);
  if (!holds) layer().counts.violations.emplace_back(rule);
}

void add_shared(cl_mem memory, SharedResource resource) {
  const std::lock_guard lock(mutex);
  shared[memory] = {.resource = std::move(resource)};
}

void note_acquire(cl_uint memory_count, const cl_mem* memory) {
  count(&Counts::acquires);
  const std::lock_guard lock(mutex);
  for (cl_mem each : std::span(memory, memory_count)) {
    Shared& entry = shared.at(each);
    require(!std::exchange(entry.acquired, true), "a shared buffer was acquired twice");
    entry.resource.spoil();
  }
}

void note_release(cl_command_queue queue, cl_uint memory_count, const cl_mem* memory) {
  const std::lock_guard lock(mutex);
  for (cl_mem each : std::span(memory, memory_count)) {
    Shared& entry = shared.at(each);
    require(std::exchange(entry.acquired, false), "a shared buffer was released without an acquire");
    if (faults().sharing != Sharing::hollow) entry.resource.deliver(queue, each);
  }
}

void wrap_for_sharing(cl_icd_dispatch& table) {
  below = table;
  table.clCreateContext = create_context;
  table.clCreateFromGLBuffer = create_from_gl_buffer;
  table.clCreateFromGLTexture = [](cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                                   cl_GLuint texture, cl_int* status) {
    if (faults().sharing != Sharing::absent)
      return static_cast<cl_mem>(refuse(status, CL_INVALID_OPERATION));  // Only buffers are emulated.
    return below.clCreateFromGLTexture(context, flags, target, level, texture, status);
  };
  table.clEnqueueAcquireGLObjects = acquire;
  table.clEnqueueReleaseGLObjects = release;
  table.clSetKernelArg = set_argument;
  table.clCreateKernel = [](auto... arguments) {
    cl_kernel kernel = below.clCreateKernel(arguments...);  // It may have the address of an earlier one.
    const std::lock_guard lock(mutex);
    std::erase_if(shared_arguments, [&](const auto& entry) { return entry.first.first == kernel; });
    return kernel;
  };
  table.clRetainMemObject = [](cl_mem buffer) {
    add_reference(buffer, 1);
    return below.clRetainMemObject(buffer);
  };
  table.clReleaseMemObject = [](cl_mem buffer) {
    add_reference(buffer, -1);
    return below.clReleaseMemObject(buffer);
  };
  table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, auto... rest) {
    check_arguments(kernel);
    return below.clEnqueueNDRangeKernel(queue, kernel, rest...);
  };
  table.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem buffer, auto... rest) {
    {
      const std::lock_guard lock(mutex);
      require_acquired(buffer);
    }
    return below.clEnqueueWriteBuffer(queue, buffer, rest...);
  };
  table.clEnqueueCopyBufferToImage = [](cl_command_queue queue, cl_mem from, cl_mem image, auto... rest) {
    {
      const std::lock_guard lock(mutex);
      require_acquired(image);
    }
    return below.clEnqueueCopyBufferToImage(queue, from, image, rest...);
  };
}

}  // namespace substep::test_driver
