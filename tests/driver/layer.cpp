// The layer's entry points, settings and counts.

#include "layer.hpp"

#include <CL/cl_layer.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

namespace substep::test_driver {
namespace {

template <typename Enum>
Enum one_of(const std::vector<std::string>& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::invalid_argument("the test driver knows no '" + name + "'");
  return static_cast<Enum>(found - names.begin());
}

void add_fault(Faults& faults, const std::string& key, const std::string& value) {
  const std::map<std::string, bool*> flags{{"lazy", &faults.lazy},
                                           {"single_item_groups", &faults.single_item_groups},
                                           {"pose_as_gpu", &faults.pose_as_gpu},
                                           {"nvidia_sharing", &faults.nvidia_sharing},
                                           {"no_doubles", &faults.no_doubles},
                                           {"no_devices", &faults.no_devices},
                                           {"idle_kernels", &faults.idle_kernels}};
  const std::map<std::string, int*> numbers{{"start_lag_ms", &faults.start_lag_ms},
                                            {"outlier_every", &faults.outlier_every},
                                            {"slow_copy_every", &faults.slow_copy_every},
                                            {"blocking_every", &faults.blocking_every},
                                            {"old_device", &faults.old_device},
                                            {"slow_device", &faults.slow_device},
                                            {"slow_first_launches", &faults.slow_first_launches},
                                            {"failing_allocation", &faults.failing_allocation},
                                            {"lost_after_flushes", &faults.lost_after_flushes}};
  if (key == "timestamps") {
    faults.timestamps =
        one_of<Timestamps>({"honest", "zero", "too_fast", "too_slow", "reversed", "start_before_submit"}, value);
  } else if (key == "platform") {
    faults.platform = one_of<Platform>({"own", "intel", "rusticl"}, value);
  } else if (key == "sharing") {
    faults.sharing = one_of<Sharing>({"absent", "refused", "hollow", "emulated"}, value);
  } else if (flags.contains(key)) {
    *flags.at(key) = true;
  } else {
    *numbers.at(key) = std::stoi(value);
  }
}

Faults parse_faults(const char* text) {
  Faults faults;
  std::istringstream list(text);
  for (std::string fault; std::getline(list, fault, ',');) {
    const std::size_t equals = fault.find('=');
    add_fault(faults, fault.substr(0, equals), fault.substr(equals + 1));
  }
  return faults;
}

void write_counts() {
  const Counts last = counts();
  std::ofstream(std::getenv("SUBSTEP_TEST_COUNTS")) << nlohmann::json{
      {"live_objects", last.live_objects}, {"open_maps", last.open_maps},  {"allocations", last.allocations},
      {"launches", last.launches},         {"flushes", last.flushes},      {"blocking_calls", last.blocking_calls},
      {"acquires", last.acquires},         {"violations", last.violations}};
}

const cl_icd_dispatch& install(const cl_icd_dispatch& driver, std::size_t entries) {
  static cl_icd_dispatch table{};
  std::memcpy(&table, &driver, std::min(sizeof table, entries * sizeof(void*)));
  wrap_for_sharing(table);
  wrap_for_queues(table);
  wrap_for_descriptions(table);
  wrap_for_objects(table);

  layer().loaded = true;
  if (const char* text = std::getenv("SUBSTEP_TEST_FAULTS")) set_faults(parse_faults(text));
  if (std::getenv("SUBSTEP_TEST_COUNTS") != nullptr) std::atexit(write_counts);
  return table;
}

}  // namespace

Layer& layer() {
  static Layer instance;
  return instance;
}

Faults faults() {
  const std::lock_guard lock(layer().mutex);
  return layer().faults;
}

void set_faults(const Faults& faults) {
  const std::lock_guard lock(layer().mutex);
  layer().faults = faults;
  layer().counts = {.live_objects = layer().counts.live_objects, .open_maps = layer().counts.open_maps};
}

Counts counts() {
  const std::lock_guard lock(layer().mutex);
  return layer().counts;
}

bool loaded() {
  return layer().loaded;
}

std::int64_t count(std::int64_t Counts::*which, std::int64_t change) {
  const std::lock_guard lock(layer().mutex);
  return layer().counts.*which += change;
}

cl_int answer(const void* bytes, std::size_t size, std::size_t room, void* value, std::size_t* size_out) {
  if (size_out != nullptr) *size_out = size;
  if (value == nullptr) return CL_SUCCESS;
  if (room < size) return CL_INVALID_VALUE;
  std::memcpy(value, bytes, size);
  return CL_SUCCESS;
}

}  // namespace substep::test_driver

// NOLINTBEGIN(readability-identifier-naming): OpenCL names these.
cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  return substep::test_driver::answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  *layer_dispatch_ret = &substep::test_driver::install(*target_dispatch, num_entries);
  *num_entries_ret = sizeof(cl_icd_dispatch) / sizeof(void*);
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
