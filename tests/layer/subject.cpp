// A plain OpenCL program for `substep record` to be tried on. Its first argument chooses what it does, and it prints
// what came of that. Every launch adds 1 to a counter, so the sums show a command that was lost or run twice.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;

constexpr const char* source = R"(
  kernel void add(global uint* counter, uint rounds) {
    float value = rounds;
    for (uint round = 0; round < rounds; ++round) value = mad(value, 0.999f, 0.5f);
    atomic_add(counter, value < 0 ? 0 : 1);
  })";
constexpr cl_uint slow_rounds = 300'000;  // Long enough for a few dozen launches to be more than a pace of 1 ms.

cl_device_id first_device() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  return device;
}

/// A context of its own, with a queue, a counter and the kernel.
struct Counter {
  explicit Counter(cl_uint rounds = 0, cl_command_queue_properties properties = 0)
      : queue(clCreateCommandQueue(context, device, properties, nullptr)) {
    const char* text = source;
    program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    kernel = clCreateKernel(program, "add", nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof rounds, &rounds);
  }
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  ~Counter() {
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }

  void add(int launches, cl_event after = nullptr, cl_event* event = nullptr) const {
    const size_t items = 1;
    for (; launches > 0; --launches) {
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, after != nullptr ? 1 : 0,
                             after != nullptr ? &after : nullptr, event);
    }
  }

  [[nodiscard]] cl_uint read() const {
    cl_uint sum = 0;
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sum, &sum, 0, nullptr, nullptr);
    return sum;
  }

  void run_frames(int frames, int launches) const {
    for (; frames > 0; --frames) {
      add(launches);
      static_cast<void>(read());
    }
  }

  void print() const { std::printf("%u\n", read()); }

  cl_uint zero = 0;
  cl_device_id device = first_device();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, nullptr);
  cl_program program = nullptr;
  cl_kernel kernel = nullptr;
};

void frames() {
  const Counter counter;
  counter.run_frames(20, 5000);
  counter.add(1000);  // Amid these, the layer is at its least watchful.
  const size_t uneven_group = 7;
  const size_t items = 1;
  clEnqueueNDRangeKernel(counter.queue, counter.kernel, 1, nullptr, &items, &uneven_group, 0, nullptr, nullptr);
  counter.print();
}

// As darktable and OpenCV reach OpenCL.
void looked_up() {
  const Counter counter;
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW);
  const auto launch = reinterpret_cast<decltype(&clEnqueueTask)>(dlsym(library, "clEnqueueTask"));
  const auto finish = reinterpret_cast<decltype(&clFinish)>(dlsym(library, "clFinish"));
  for (int frame = 0; frame < 20; ++frame) {
    launch(counter.queue, counter.kernel, 0, nullptr, nullptr);
    finish(counter.queue);
  }
  counter.print();
}

// Everything in which the layer's own profiling and lookups could show.
void questions() {
  const Counter counter;
  cl_event event = nullptr;
  counter.add(1, nullptr, &event);
  clFinish(counter.queue);
  cl_ulong time = 0;
  std::printf("profiling %d\n", clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
  clReleaseEvent(event);

  const std::array<cl_queue_properties, 3> list{CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  for (const cl_queue_properties* given : {list.data(), static_cast<const cl_queue_properties*>(nullptr)}) {
    cl_command_queue queue = clCreateCommandQueueWithProperties(counter.context, counter.device, given, nullptr);
    std::array<cl_queue_properties, 8> told{};
    size_t bytes = 0;
    cl_command_queue_properties flags = 0;
    cl_uint references = 0;
    clRetainCommandQueue(queue);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof told, told.data(), &bytes);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, nullptr);
    clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, nullptr);
    std::printf("list %zu %lu, flags %lu, references %u\n", bytes, told[1], flags, references);
    clReleaseCommandQueue(queue);
    clReleaseCommandQueue(queue);
  }
  std::printf("mistakes %d %d\n",
              clEnqueueNDRangeKernel(counter.queue, counter.kernel, 9, nullptr, nullptr, nullptr, 0, nullptr, nullptr),
              clEnqueueTask(nullptr, counter.kernel, 0, nullptr, nullptr));
  // This program has no clFinish, so the next is the first, unless dlsym takes the layer for its caller.
  std::printf("next %d, OpenGL %d\n", dlsym(RTLD_NEXT, "clFinish") == dlsym(RTLD_DEFAULT, "clFinish") ? 1 : 0,
              dlsym(RTLD_DEFAULT, "glXSwapBuffers") != nullptr ? 1 : 0);
}

// Four contexts with a thread each, and four more threads on one out-of-order queue.
void threads() {
  const std::array<Counter, 4> own;
  const Counter shared(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  {
    std::vector<std::jthread> all;
    for (const Counter& counter : own) {
      all.emplace_back([&counter] { counter.run_frames(10, 100); });
      all.emplace_back([&shared] {
        for (int frame = 0; frame < 10; ++frame) {
          shared.add(100);
          clFinish(shared.queue);
        }
      });
    }
  }
  for (const Counter& counter : own) counter.print();
  shared.print();
}

// Holding any of these launches until the ones before it finish would never end.
void user_events() {
  const Counter counter(slow_rounds);
  for (int frame = 0; frame < 5; ++frame) {
    cl_event gate = clCreateUserEvent(counter.context, nullptr);
    counter.add(1, gate);
    counter.add(39);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    clFinish(counter.queue);
  }
  counter.print();
}

// The same, where the driver's own thread enqueues.
void callbacks() {
  struct Job {
    Counter counter{slow_rounds};
    std::atomic<bool> enqueued{false};
  } job;
  for (int frame = 0; frame < 5; ++frame) {
    cl_event event = nullptr;
    job.enqueued = false;
    job.counter.add(1, nullptr, &event);
    const auto enqueue_more = [](cl_event /*event*/, cl_int /*status*/, void* data) {
      static_cast<Job*>(data)->counter.add(39);
      static_cast<Job*>(data)->enqueued = true;
    };
    clSetEventCallback(event, CL_COMPLETE, enqueue_more, &job);
    clFlush(job.counter.queue);
    while (!job.enqueued) std::this_thread::sleep_for(1ms);
    clReleaseEvent(event);
    clFinish(job.counter.queue);
  }
  job.counter.print();
}

// One queue waits for another, which the program flushes only afterwards.
void two_queues() {
  const Counter counter(slow_rounds);
  cl_command_queue other = clCreateCommandQueue(counter.context, counter.device, 0, nullptr);
  for (int frame = 0; frame < 5; ++frame) {
    cl_event first = nullptr;
    const size_t items = 1;
    clEnqueueNDRangeKernel(other, counter.kernel, 1, nullptr, &items, nullptr, 0, nullptr, &first);
    counter.add(39, first);
    clFlush(other);
    clFinish(counter.queue);
    clReleaseEvent(first);
  }
  clReleaseCommandQueue(other);
  counter.print();
}

void children() {
  for (int child = 0; child < 2; ++child) {
    if (fork() != 0) continue;
    {
      const Counter counter;
      counter.run_frames(10, 10);
      counter.print();
    }
    std::fflush(stdout);
    _exit(0);
  }
  while (wait(nullptr) > 0) {
  }
}

// With work still queued.
void crash() {
  const Counter counter;
  counter.run_frames(20, 10);
  counter.add(10);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::raise(SIGKILL);
}

// Until a signal.
void endless() {
  const Counter counter(slow_rounds);
  for (bool first = true;; first = false) {
    counter.run_frames(1, 40);
    if (!first) continue;
    std::puts("running");
    std::fflush(stdout);
  }
}

// Prints the most memory that it has used, in KiB, after each tenth of the launches.
void many(int launches) {
  const Counter counter;
  for (int tenth = 0; tenth < 10; ++tenth) {
    counter.run_frames(launches / 10 / 1000, 1000);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%ld\n", usage.ru_maxrss);
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.at(0) == "many") {
    many(std::stoi(words.at(1)));
    return 0;
  }
  const std::map<std::string, void (*)()> parts{
      {"frames", frames},         {"looked-up", looked_up},     {"questions", questions},
      {"threads", threads},       {"user-events", user_events}, {"callbacks", callbacks},
      {"two-queues", two_queues}, {"children", children},       {"crash", crash},
      {"endless", endless}};
  parts.at(words.at(0))();
}
