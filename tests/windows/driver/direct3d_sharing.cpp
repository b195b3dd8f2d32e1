// cl_khr_d3d11_sharing and cl_nv_d3d11_sharing, for a driver without them. A shared object is an ordinary one beside
// Direct3D's resource. An acquire fills the resource with rubbish, and only the release puts the real bytes there.

#include "direct3d_sharing.hpp"

#include "driver/sharing.hpp"

#include <wrl/client.h>

#include <array>
#include <map>
#include <string>

namespace substep::test_driver {
namespace {

using Microsoft::WRL::ComPtr;

cl_icd_dispatch below;
std::map<cl_context, ID3D11Device*> devices;  // Only the thread that makes contexts and resources uses it.

cl_context create_context(const cl_context_properties* properties, cl_uint device_count, const cl_device_id* ids,
                          void (*notify)(const char*, const void*, size_t, void*), void* user, cl_int* status) {
  std::vector<cl_context_properties> kept;
  ID3D11Device* device = nullptr;
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] == CL_CONTEXT_D3D11_DEVICE_KHR) {
      device = reinterpret_cast<ID3D11Device*>(properties[1]);  // NOLINT(performance-no-int-to-ptr)
    } else if (properties[0] == CL_CONTEXT_INTEROP_USER_SYNC) {
      if (faults().nvidia_sharing) return refuse(status, CL_INVALID_PROPERTY);
    } else {
      kept.insert(kept.end(), properties, properties + 2);
    }
  }
  if (device != nullptr && faults().sharing == Sharing::refused) return refuse(status, CL_INVALID_D3D11_DEVICE_KHR);
  kept.push_back(0);
  cl_context context = below.clCreateContext(kept.data(), device_count, ids, notify, user, status);
  devices[context] = device;
  return context;
}

bool may_share(cl_context context, ID3D11Resource& resource, D3D11_USAGE usage) {
  ComPtr<ID3D11Device> owner;
  resource.GetDevice(owner.GetAddressOf());
  return owner.Get() == devices[context] && usage != D3D11_USAGE_IMMUTABLE;
}

using Read = std::function<void(cl_command_queue, cl_mem, void*)>;

// Wine has no event callbacks, so a release waits for the queue.
cl_mem share(cl_mem memory, ID3D11Resource& resource, UINT row_bytes, std::size_t rows, const Read& read) {
  const auto write = [held = ComPtr<ID3D11Resource>(&resource), row_bytes](const std::vector<std::uint8_t>& bytes) {
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    held->GetDevice(device.GetAddressOf());
    device->GetImmediateContext(context.GetAddressOf());
    context->UpdateSubresource(held.Get(), 0, nullptr, bytes.data(), row_bytes, 0);
  };
  const std::size_t size = row_bytes * rows;
  if (memory == nullptr) return nullptr;
  add_shared(memory, {.spoil = [=] { write(std::vector<std::uint8_t>(size, rubbish)); },
                      .deliver =
                          [=](cl_command_queue queue, cl_mem from) {
                            std::vector<std::uint8_t> bytes(size);
                            read(queue, from, bytes.data());
                            write(bytes);
                          },
                      .exists = [] { return true; }});  // The extension has OpenCL hold a reference.
  return memory;
}

cl_mem create_from_buffer(cl_context context, cl_mem_flags flags, ID3D11Buffer* buffer, cl_int* status) {
  D3D11_BUFFER_DESC description{};
  buffer->GetDesc(&description);
  if (!may_share(context, *buffer, description.Usage)) return refuse(status, CL_INVALID_D3D11_RESOURCE_KHR);
  const UINT size = description.ByteWidth;
  return share(below.clCreateBuffer(context, flags, size, nullptr, status), *buffer, size, 1,
               [size](cl_command_queue queue, cl_mem from, void* to) {
                 below.clEnqueueReadBuffer(queue, from, CL_TRUE, 0, size, to, 0, nullptr, nullptr);
               });
}

cl_mem create_from_texture(cl_context context, cl_mem_flags flags, ID3D11Texture2D* texture, UINT /*subresource*/,
                           cl_int* status) {
  D3D11_TEXTURE2D_DESC description{};
  texture->GetDesc(&description);
  if (!may_share(context, *texture, description.Usage) || description.SampleDesc.Count != 1)
    return refuse(status, CL_INVALID_D3D11_RESOURCE_KHR);
  const bool floats = description.Format == DXGI_FORMAT_R32G32B32A32_FLOAT;
  if (!floats && description.Format != DXGI_FORMAT_R8G8B8A8_UNORM)
    return refuse(status, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  const cl_image_format format{CL_RGBA, floats ? cl_channel_type{CL_FLOAT} : cl_channel_type{CL_UNORM_INT8}};
  const std::array<std::size_t, 3> region{description.Width, description.Height, 1};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = region[0], .image_height = region[1]};
  return share(below.clCreateImage(context, flags, &format, &shape, nullptr, status), *texture,
               description.Width * (floats ? 16 : 4), description.Height,
               [region](cl_command_queue queue, cl_mem from, void* to) {
                 const std::array<std::size_t, 3> origin{};
                 below.clFinish(queue);  // Which opens the gate of a lazy queue.
                 below.clEnqueueReadImage(queue, from, CL_TRUE, origin.data(), region.data(), 0, 0, to, 0, nullptr,
                                          nullptr);
               });
}

cl_int acquire(cl_command_queue queue, cl_uint object_count, const cl_mem* objects, cl_uint wait_count,
               const cl_event* waits, cl_event* event) {
  note_acquire(object_count, objects);
  return below.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

cl_int release(cl_command_queue queue, cl_uint object_count, const cl_mem* objects, cl_uint wait_count,
               const cl_event* waits, cl_event* event) {
  note_release(queue, object_count, objects);
  return below.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

void* find_extension_function(cl_platform_id platform, const char* name) {
  const std::string ending = faults().nvidia_sharing ? "NV" : "KHR";
  const std::map<std::string, void*> functions{
      {"clCreateFromD3D11Buffer" + ending, reinterpret_cast<void*>(create_from_buffer)},
      {"clCreateFromD3D11Texture2D" + ending, reinterpret_cast<void*>(create_from_texture)},
      {"clEnqueueAcquireD3D11Objects" + ending, reinterpret_cast<void*>(acquire)},
      {"clEnqueueReleaseD3D11Objects" + ending, reinterpret_cast<void*>(release)}};
  if (faults().sharing != Sharing::absent && functions.contains(name)) return functions.at(name);
  return below.clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace

void wrap_for_direct3d(cl_icd_dispatch& table) {
  below = table;
  table.clCreateContext = create_context;
  table.clGetExtensionFunctionAddressForPlatform = find_extension_function;
}

}  // namespace substep::test_driver
