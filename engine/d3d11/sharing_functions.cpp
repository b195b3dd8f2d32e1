#include "d3d11/sharing_functions.hpp"

namespace substep::d3d11 {

SharingFunctions::SharingFunctions(const DeviceInfo& device) : khronos_(device.has_extension("cl_khr_d3d11_sharing")) {
  if (!khronos_ && !device.has_extension("cl_nv_d3d11_sharing"))
    throw Error("the OpenCL driver lacks cl_khr_d3d11_sharing and cl_nv_d3d11_sharing");
  const auto find = [&]<typename Function>(Function& function, std::string name) {
    name += khronos_ ? "KHR" : "NV";
    function = reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(device.platform_id, name.c_str()));
    if (function == nullptr) throw Error("the OpenCL driver lists Direct3D 11 sharing, but lacks " + name);
  };
  find(from_buffer_, "clCreateFromD3D11Buffer");
  find(from_texture_, "clCreateFromD3D11Texture2D");
  find(acquire_, "clEnqueueAcquireD3D11Objects");
  find(release_, "clEnqueueReleaseD3D11Objects");
}

std::vector<cl_context_properties> SharingFunctions::context_properties(const Device& device, Ordering ordering) const {
  constexpr cl_context_properties d3d11_device = 0x401D;  // In both extensions.
  std::vector<cl_context_properties> properties{d3d11_device,
                                                reinterpret_cast<cl_context_properties>(&device.handle())};
  // NVIDIA's extension is older than this property.
  if (khronos_ && ordering == Ordering::by_caller)
    properties.insert(properties.end(), {CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE});
  return properties;
}

cl::Memory SharingFunctions::share(cl_context context, ID3D11Resource& resource, const Layout& layout) const {
  cl_int status = CL_SUCCESS;
  ComPtr<ID3D11Texture2D> texture;
  ComPtr<ID3D11Buffer> buffer;
  resource.QueryInterface(IID_PPV_ARGS(texture.GetAddressOf()));
  resource.QueryInterface(IID_PPV_ARGS(buffer.GetAddressOf()));
  cl::Memory shared(layout.is_texture() ? from_texture_(context, CL_MEM_WRITE_ONLY, texture.Get(), 0, &status)
                                        : from_buffer_(context, CL_MEM_WRITE_ONLY, buffer.Get(), &status),
                    false);
  check(status, layout.is_texture() ? "clCreateFromD3D11Texture2D" : "clCreateFromD3D11Buffer");
  return shared;
}

void SharingFunctions::acquire(cl_command_queue queue, cl_mem shared, cl_event* event) const {
  check(acquire_(queue, 1, &shared, 0, nullptr, event), "clEnqueueAcquireD3D11Objects");
}

void SharingFunctions::release(cl_command_queue queue, cl_mem shared, cl_event* event) const {
  check(release_(queue, 1, &shared, 0, nullptr, event), "clEnqueueReleaseD3D11Objects");
}

}  // namespace substep::d3d11
