// The way in for an ICD loader that knows layers, which finds this library in OPENCL_LAYERS.

#include "layer/inside/driver.hpp"

#include <CL/cl_layer.h>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace substep::layer {
namespace {

std::atomic<bool> is_layer{false};

}  // namespace

bool loaded_as_layer() {
  return is_layer.load(std::memory_order_acquire);
}

}  // namespace substep::layer

// NOLINTBEGIN(readability-identifier-naming): OpenCL names these.
cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value != nullptr && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace substep::layer;
  // There is one `below`, so a second copy in the list of layers, or a second loader, would call itself.
  if (is_layer.exchange(true)) return CL_INVALID_OPERATION;
  Table driver{};
  std::memcpy(&driver, target_dispatch, std::min(sizeof driver, num_entries * sizeof(void*)));
  static const Table table = hooked_table(driver);
  *layer_dispatch_ret = &table;
  *num_entries_ret = sizeof table / sizeof(void*);
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
