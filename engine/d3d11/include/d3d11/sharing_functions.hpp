#pragma once

#include "compute/cl.hpp"
#include "d3d11/device.hpp"

#include <substep/device.hpp>

namespace substep::d3d11 {

/// Who sees to it that Direct3D has finished with a resource before OpenCL acquires it. A driver does so by waiting for
/// all of Direct3D's work so far, which is the start lag.
enum class Ordering { by_driver, by_caller };

/// cl_khr_d3d11_sharing, or NVIDIA's earlier cl_nv_d3d11_sharing, which differs only in the endings of its names.
class SharingFunctions {
 public:
  /// Throws Error if `device` has neither.
  explicit SharingFunctions(const DeviceInfo& device);

  /// For an OpenCL context that shares with `device`.
  [[nodiscard]] std::vector<cl_context_properties> context_properties(const Device& device, Ordering ordering) const;
  /// An OpenCL buffer or image over `resource`, which was made for `layout`.
  [[nodiscard]] cl::Memory share(cl_context context, ID3D11Resource& resource, const Layout& layout) const;
  void acquire(cl_command_queue queue, cl_mem shared, cl_event* event = nullptr) const;
  void release(cl_command_queue queue, cl_mem shared, cl_event* event = nullptr) const;

 private:
  using Transfer = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);

  bool khronos_;
  cl_mem (*from_buffer_)(cl_context, cl_mem_flags, ID3D11Buffer*, cl_int*) = nullptr;
  cl_mem (*from_texture_)(cl_context, cl_mem_flags, ID3D11Texture2D*, UINT, cl_int*) = nullptr;
  Transfer acquire_ = nullptr;
  Transfer release_ = nullptr;
};

}  // namespace substep::d3d11
