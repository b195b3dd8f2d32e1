// The layer's functions: each tells the Tracker what the program asked for, and passes the call on.

#include "layer/inside/platform.hpp"
#include "layer/inside/tracker.hpp"

#include <cstring>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

namespace substep::layer {
namespace {

// Enqueues.

/// Most enqueues return a status, and those that map return a pointer.
bool was_accepted(cl_int status) {
  return status == CL_SUCCESS;
}

bool was_accepted(const void* mapping) {
  return mapping != nullptr;
}

template <auto function, typename... Arguments>
auto pass_enqueue(const Command& command, cl_command_queue queue, Arguments... arguments) {
  if (Shortcut* shortcut = Tracker::shortcut_for(queue, command)) {
    if (const Ticks begun = read_ticks(); shortcut->is_open(begun)) {
      const auto result = (below.*function)(queue, arguments...);
      if (was_accepted(result)) {
        shortcut->add(begun, read_ticks());
      } else {
        Tracker::Enqueue(queue, command, nullptr).finish(false);
      }
      return result;
    }
  }
  std::tuple all{queue, arguments...};
  Tracker::Enqueue enqueue(queue, command, std::get<cl_event*>(all));
  std::get<cl_event*>(all) = enqueue.event();
  const auto result = std::apply(below.*function, all);
  enqueue.finish(was_accepted(result));
  return result;
}

// The driver has not checked the arguments yet, so these two must bear wrong ones.
std::uint64_t product(const size_t* sizes, cl_uint count) {
  if (sizes == nullptr || count > 3) return 0;
  return std::accumulate(sizes, sizes + count, std::uint64_t{1}, std::multiplies());
}

std::uint64_t bytes_of(cl_mem image, const size_t* region) {
  size_t pixel = 0;
  below.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr);
  return pixel * product(region, 3);
}

FrameEnd if_blocking(cl_bool blocking, FrameEnd end) {
  return blocking != CL_FALSE ? end : FrameEnd::none;
}

// Hooks an enqueue. The last argument describes its Command, from `argument`, a tuple of what follows the queue.
#define SUBSTEP_HOOK_ENQUEUE(name, ...)                                                  \
  table.name = [](cl_command_queue queue, auto... rest) {                                \
    [[maybe_unused]] const std::tuple argument{rest...};                                 \
    return pass_enqueue<&Table::name>({.function = #name, __VA_ARGS__}, queue, rest...); \
  }

void hook_enqueues(Table& table) {
  using enum FrameEnd;
  using std::get;
  SUBSTEP_HOOK_ENQUEUE(clEnqueueNDRangeKernel, .kernel = get<0>(argument),
                       .items = product(get<3>(argument), get<1>(argument)));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueTask, .kernel = get<0>(argument));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueNativeKernel, .bytes = 0);

  SUBSTEP_HOOK_ENQUEUE(clEnqueueReadBuffer, .bytes = get<3>(argument),
                       .blocks_as = if_blocking(get<1>(argument), read));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueWriteBuffer, .bytes = get<3>(argument),
                       .blocks_as = if_blocking(get<1>(argument), write));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueMapBuffer, .bytes = get<4>(argument), .blocks_as = if_blocking(get<1>(argument), map));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueCopyBuffer, .bytes = get<4>(argument));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueFillBuffer, .bytes = get<4>(argument));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueReadBufferRect, .bytes = product(get<4>(argument), 3),
                       .blocks_as = if_blocking(get<1>(argument), read));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueWriteBufferRect, .bytes = product(get<4>(argument), 3),
                       .blocks_as = if_blocking(get<1>(argument), write));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueCopyBufferRect, .bytes = product(get<4>(argument), 3));

  SUBSTEP_HOOK_ENQUEUE(clEnqueueReadImage, .bytes = bytes_of(get<0>(argument), get<3>(argument)),
                       .blocks_as = if_blocking(get<1>(argument), read));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueWriteImage, .bytes = bytes_of(get<0>(argument), get<3>(argument)),
                       .blocks_as = if_blocking(get<1>(argument), write));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueMapImage, .bytes = bytes_of(get<0>(argument), get<4>(argument)),
                       .blocks_as = if_blocking(get<1>(argument), map));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueCopyImage, .bytes = bytes_of(get<0>(argument), get<4>(argument)));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueFillImage, .bytes = bytes_of(get<0>(argument), get<3>(argument)));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueCopyImageToBuffer, .bytes = bytes_of(get<0>(argument), get<3>(argument)));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueCopyBufferToImage, .bytes = bytes_of(get<1>(argument), get<4>(argument)));

  SUBSTEP_HOOK_ENQUEUE(clEnqueueSVMMemcpy, .bytes = get<3>(argument), .blocks_as = if_blocking(get<0>(argument), read));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueSVMMap, .bytes = get<3>(argument), .blocks_as = if_blocking(get<0>(argument), map));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueSVMMemFill, .bytes = get<3>(argument));
  SUBSTEP_HOOK_ENQUEUE(clEnqueueSVMUnmap, .bytes = 0);

  SUBSTEP_HOOK_ENQUEUE(clEnqueueUnmapMemObject, .bytes = 0);
  SUBSTEP_HOOK_ENQUEUE(clEnqueueMigrateMemObjects, .bytes = 0);
  SUBSTEP_HOOK_ENQUEUE(clEnqueueAcquireGLObjects, .bytes = 0);
  SUBSTEP_HOOK_ENQUEUE(clEnqueueReleaseGLObjects, .bytes = 0);
  SUBSTEP_HOOK_ENQUEUE(clEnqueueAcquireEGLObjectsKHR, .bytes = 0);
  SUBSTEP_HOOK_ENQUEUE(clEnqueueReleaseEGLObjectsKHR, .bytes = 0);
}

#undef SUBSTEP_HOOK_ENQUEUE

// Calls that wait, flush or build.

template <auto function, typename... Arguments>
cl_int pass_call(Tracker::Call call, Arguments... arguments) {
  call.begun = host_now();
  const cl_int status = (below.*function)(arguments...);
  call.returned = host_now();
  Tracker::instance().add_call(call);
  return status;
}

void hook_calls(Table& table) {
  using Kind = HostCall::Kind;
  table.clFinish = [](cl_command_queue queue) {
    return pass_call<&Table::clFinish>({.function = "clFinish", .could_end = FrameEnd::finish, .drained = queue},
                                       queue);
  };
  table.clWaitForEvents = [](auto... all) {
    return pass_call<&Table::clWaitForEvents>({.function = "clWaitForEvents", .could_end = FrameEnd::wait}, all...);
  };
  table.clFlush = [](cl_command_queue queue) {
    return pass_call<&Table::clFlush>({.kind = Kind::flush, .function = "clFlush", .could_end = FrameEnd::flush},
                                      queue);
  };
  table.clBuildProgram = [](auto... all) {
    return pass_call<&Table::clBuildProgram>({.kind = Kind::build, .function = "clBuildProgram"}, all...);
  };
}

// Queues. Each gets profiling, and the program is shown the queue that it asked for.

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                              cl_int* status) {
  cl_command_queue queue = below.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
  if (queue != nullptr) Tracker::instance().add_queue(queue, {(properties & CL_QUEUE_PROFILING_ENABLE) != 0});
  return queue;
}

cl_command_queue create_queue_from_list(cl_context context, cl_device_id device, const cl_queue_properties* given,
                                        cl_int* status) {
  std::vector<cl_queue_properties> asked;
  std::vector<cl_queue_properties> changed;
  cl_queue_properties flags = 0;
  for (const cl_queue_properties* pair = given; pair != nullptr && pair[0] != 0; pair += 2) {
    asked.insert(asked.end(), pair, pair + 2);
    if (pair[0] == CL_QUEUE_PROPERTIES) {
      flags = pair[1];
    } else {
      changed.insert(changed.end(), pair, pair + 2);
    }
  }
  // Only kernels enqueue to a queue on the device.
  if ((flags & CL_QUEUE_ON_DEVICE) != 0)
    return below.clCreateCommandQueueWithProperties(context, device, given, status);
  if (given != nullptr) asked.push_back(0);
  changed.insert(changed.end(), {CL_QUEUE_PROPERTIES, flags | CL_QUEUE_PROFILING_ENABLE, 0});
  cl_command_queue queue = below.clCreateCommandQueueWithProperties(context, device, changed.data(), status);
  if (queue != nullptr) Tracker::instance().add_queue(queue, {(flags & CL_QUEUE_PROFILING_ENABLE) != 0, asked});
  return queue;
}

cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info what, size_t room, void* value, size_t* size) {
  if (what == CL_QUEUE_PROPERTIES_ARRAY &&
      below.clGetCommandQueueInfo(queue, what, 0, nullptr, nullptr) == CL_SUCCESS) {
    if (const auto list = Tracker::instance().asked_of(queue).list) {
      const size_t bytes = list->size() * sizeof(cl_queue_properties);
      if (value != nullptr && room < bytes) return CL_INVALID_VALUE;
      if (value != nullptr) std::copy(list->begin(), list->end(), static_cast<cl_queue_properties*>(value));
      if (size != nullptr) *size = bytes;
      return CL_SUCCESS;
    }
  }
  const cl_int status = below.clGetCommandQueueInfo(queue, what, room, value, size);
  if (status == CL_SUCCESS && what == CL_QUEUE_PROPERTIES && value != nullptr &&
      !Tracker::instance().asked_of(queue).profiling) {
    *static_cast<cl_command_queue_properties*>(value) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
  }
  return status;
}

cl_int get_profiling_info(cl_event event, cl_profiling_info what, size_t room, void* value, size_t* size) {
  cl_command_queue queue = nullptr;
  below.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, nullptr);
  if (!Tracker::instance().asked_of(queue).profiling) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return below.clGetEventProfilingInfo(event, what, room, value, size);
}

void hook_queues(Table& table) {
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue_from_list;
  table.clGetCommandQueueInfo = get_queue_info;
  table.clGetEventProfilingInfo = get_profiling_info;
  table.clRetainCommandQueue = [](cl_command_queue queue) {
    Tracker::instance().retain_queue(queue);
    return below.clRetainCommandQueue(queue);
  };
  table.clReleaseCommandQueue = [](cl_command_queue queue) { return Tracker::instance().release_queue(queue); };
  table.clReleaseKernel = [](cl_kernel kernel) {
    Tracker::instance().forget_kernel(kernel);
    return below.clReleaseKernel(kernel);
  };
}

// What a held enqueue could deadlock with: user events and callbacks.

struct EventCallback {
  void(CL_CALLBACK* function)(cl_event, cl_int, void*);
  void* data;
};

void CL_CALLBACK run_callback(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(data));
  const bool nested = std::exchange(Tracker::in_callback, true);
  callback->function(event, status, callback->data);
  Tracker::in_callback = nested;
}

void hook_events(Table& table) {
  table.clCreateUserEvent = [](cl_context context, cl_int* status) {
    cl_event event = below.clCreateUserEvent(context, status);
    if (event != nullptr) Tracker::instance().note_user_event(event, true);
    return event;
  };
  table.clSetUserEventStatus = [](cl_event event, cl_int value) {
    if (value <= CL_COMPLETE) Tracker::instance().note_user_event(event, false);
    return below.clSetUserEventStatus(event, value);
  };
  table.clSetEventCallback = [](cl_event event, cl_int when, decltype(EventCallback::function) function, void* data) {
    if (function == nullptr) return below.clSetEventCallback(event, when, function, data);
    auto* callback = new EventCallback{function, data};  // A callback runs once, and run_callback deletes this.
    const cl_int status = below.clSetEventCallback(event, when, run_callback, callback);
    if (status != CL_SUCCESS) delete callback;
    return status;
  };
}

}  // namespace

Table hooked_table(const Table& driver) {
  below = driver;
  Table table = driver;
  hook_enqueues(table);
  hook_calls(table);
  hook_queues(table);
  hook_events(table);
  return table;
}

}  // namespace substep::layer
