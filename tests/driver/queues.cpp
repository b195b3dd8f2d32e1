// Faults in when commands run, and the loss of the device.

#include "layer.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <map>
#include <span>
#include <thread>

namespace substep::test_driver {
namespace {

using namespace std::chrono_literals;
using Table = cl_icd_dispatch;
Table below;

/// Holds a queue's commands back behind a user event, until some time after a flush.
class Gates {
 public:
  void close(cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    cl_event& gate = closed_[queue];
    if (gate != nullptr) return;
    cl_context context = nullptr;
    below.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    gate = below.clCreateUserEvent(context, nullptr);
    below.clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
  }

  void open(cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    const auto entry = closed_.extract(queue);
    if (entry.empty()) return;
    const auto open_after = [gate = entry.mapped()](std::chrono::milliseconds lag) {
      std::this_thread::sleep_for(lag);
      below.clSetUserEventStatus(gate, CL_COMPLETE);
      below.clReleaseEvent(gate);
    };
    const std::chrono::milliseconds lag(faults().start_lag_ms);
    if (lag == 0ms) return open_after(lag);
    opening_.remove_if([](const auto& task) { return task.wait_for(0s) == std::future_status::ready; });
    opening_.push_back(std::async(std::launch::async, open_after, lag));
  }

 private:
  std::mutex mutex_;
  std::map<cl_command_queue, cl_event> closed_;
  std::list<std::future<void>> opening_;
};
Gates gates;

bool lost() {
  const int last_flush = faults().lost_after_flushes;
  return last_flush > 0 && count(&Counts::flushes, 0) >= last_flush;
}

void block(cl_command_queue queue) {
  count(&Counts::blocking_calls);
  gates.open(queue);
}

cl_int before_enqueue(cl_command_queue queue, cl_bool blocking) {
  static std::atomic<int> enqueues;
  if (lost()) return CL_OUT_OF_RESOURCES;
  const Faults now = faults();
  if (now.blocking_every > 0 && ++enqueues % now.blocking_every == 0) {
    gates.open(queue);
    below.clFinish(queue);
    std::this_thread::sleep_for(20ms);
  }
  if (now.lazy || now.start_lag_ms > 0) gates.close(queue);
  if (blocking != CL_FALSE) block(queue);
  return CL_SUCCESS;
}

template <auto function>
constexpr auto enqueue = [](cl_command_queue queue, auto... rest) {
  const cl_int status = before_enqueue(queue, CL_FALSE);
  return status != CL_SUCCESS ? status : (below.*function)(queue, rest...);
};

template <auto function>
constexpr auto transfer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking, auto... rest) {
  const cl_int status = before_enqueue(queue, blocking);
  return status != CL_SUCCESS ? status : (below.*function)(queue, buffer, blocking, rest...);
};

cl_device_id device_of(cl_command_queue queue) {
  cl_device_id device = nullptr;
  below.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  return device;
}

void enqueue_pause(cl_command_queue queue) {
  int unused = 0;  // PoCL cannot copy an empty block of arguments.
  below.clEnqueueNativeKernel(
      queue, [](void*) { std::this_thread::sleep_for(8ms); }, &unused, sizeof unused, 0, nullptr, nullptr, 0, nullptr,
      nullptr);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* items,
              const size_t* group, cl_uint wait_count, const cl_event* waits, cl_event* event) {
  const Faults now = faults();
  if (now.single_item_groups && group != nullptr && group[0] > 1) return CL_INVALID_WORK_GROUP_SIZE;
  if (const cl_int status = before_enqueue(queue, CL_FALSE); status != CL_SUCCESS) return status;
  const std::int64_t launches = count(&Counts::launches);
  const bool outlier = now.outlier_every > 0 && launches % now.outlier_every == 0;
  const bool on_slow_device = now.slow_device > 0 && now.slow_device == number_of(device_of(queue));
  if (outlier || on_slow_device || launches <= now.slow_first_launches) enqueue_pause(queue);
  if (now.idle_kernels) return below.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
  return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, wait_count, waits, event);
}

template <typename Value>
Value event_info(cl_event event, cl_event_info what) {
  Value value{};
  below.clGetEventInfo(event, what, sizeof(Value), &value, nullptr);  // NOLINT(bugprone-sizeof-expression): a handle.
  return value;
}

cl_int wait_for_events(cl_uint event_count, const cl_event* events) {
  for (cl_event event : std::span(events, event_count)) {
    if (event_info<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE) continue;
    block(event_info<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE));
  }
  return below.clWaitForEvents(event_count, events);
}

cl_int get_event_info(cl_event event, cl_event_info what, size_t room, void* value, size_t* size) {
  const cl_int failure = CL_OUT_OF_RESOURCES;
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && lost()) return answer(&failure, sizeof failure, room, value, size);
  return below.clGetEventInfo(event, what, room, value, size);
}

}  // namespace

void wrap_for_queues(Table& table) {
  below = table;
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueReadBuffer = transfer<&Table::clEnqueueReadBuffer>;
  table.clEnqueueWriteBuffer = transfer<&Table::clEnqueueWriteBuffer>;
  table.clEnqueueCopyBuffer = [](cl_command_queue queue, auto... rest) {
    static std::atomic<int> copies;
    if (const int every = faults().slow_copy_every; every > 0 && ++copies % every == 0) enqueue_pause(queue);
    return enqueue<&Table::clEnqueueCopyBuffer>(queue, rest...);
  };
  table.clEnqueueFillBuffer = enqueue<&Table::clEnqueueFillBuffer>;
  table.clEnqueueAcquireGLObjects = enqueue<&Table::clEnqueueAcquireGLObjects>;
  table.clEnqueueReleaseGLObjects = enqueue<&Table::clEnqueueReleaseGLObjects>;
  table.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking, auto... rest) {
    if (blocking != CL_FALSE) block(queue);
    return below.clEnqueueMapBuffer(queue, buffer, blocking, rest...);
  };
  table.clWaitForEvents = wait_for_events;
  table.clGetEventInfo = get_event_info;

  table.clFlush = [](cl_command_queue queue) {
    gates.open(queue);
    count(&Counts::flushes);
    return lost() ? CL_OUT_OF_RESOURCES : below.clFlush(queue);
  };
  // The driver below is still there after a loss, and must not be left writing into freed memory.
  table.clFinish = [](cl_command_queue queue) {
    block(queue);
    const cl_int status = below.clFinish(queue);
    return lost() ? CL_OUT_OF_RESOURCES : status;
  };
}

}  // namespace substep::test_driver
