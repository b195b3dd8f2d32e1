#pragma once

// What the six programs here share. They are plain OpenCL, and know nothing of Substep: run them under
// `substep record`. Each takes a count of frames, and prints a sum that depends only on the work that it asked for.

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

using Clock = std::chrono::steady_clock;
using Ms = std::chrono::duration<double, std::milli>;

constexpr Ms frame_period{1000.0 / 60.0};

inline void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "an OpenCL call failed with %d\n", status);
  std::exit(1);
}

inline int frames_from(int argc, char** argv, int usual) {
  return argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : usual;
}

/// Stands for the program's own work on the host: input, logic and drawing.
inline void host_work(Ms length) {
  std::this_thread::sleep_for(length);
}

/// Sleeps until the next frame is due, as a swap with vsync would.
inline void wait_for_next_frame(Clock::time_point frame_begun) {
  std::this_thread::sleep_for(frame_period - (Clock::now() - frame_begun));
}

/// A queue on the first GPU, or else the first device, and a kernel that runs for as long as it is told to.
class Plain {
 public:
  Plain() {
    cl_device_id device = find_device(CL_DEVICE_TYPE_GPU);
    if (device == nullptr) device = find_device(CL_DEVICE_TYPE_ALL);
    cl_int status = CL_SUCCESS;
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status);
    queue = clCreateCommandQueue(context_, device, 0, nullptr);
    cl_uint zero = 0;
    counter = clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, nullptr);
    copy = clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, nullptr);
    const char* source = R"(
      kernel void simulate(global uint* counter, uint rounds, uint step) {
        float value = step;
        for (uint round = 0; round < rounds; ++round) value = mad(value, 0.999f, 0.5f);
        *counter += value < 0 ? 0 : step;
      })";
    program_ = clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program_, 1, &device, "", nullptr, nullptr));
    kernel_ = clCreateKernel(program_, "simulate", nullptr);
    check(clSetKernelArg(kernel_, 0, sizeof(cl_mem), &counter));
    measure_speed();
  }
  Plain(const Plain&) = delete;
  Plain& operator=(const Plain&) = delete;

  ~Plain() {
    std::printf("%u steps\n", read_counter());
    clReleaseKernel(kernel_);
    clReleaseProgram(program_);
    clReleaseMemObject(copy);
    clReleaseMemObject(counter);
    clReleaseCommandQueue(queue);
    clReleaseContext(context_);
  }

  /// Enqueues one step of about this length.
  void simulate(Ms length) { launch(length.count() * rounds_per_ms_, 1); }

  /// A blocking read of 4 bytes.
  cl_uint read_counter() {  // NOLINT(readability-make-member-function-const): it waits for the queue.
    cl_uint steps = 0;
    check(clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof steps, &steps, 0, nullptr, nullptr));
    return steps;
  }

  cl_command_queue queue = nullptr;
  cl_mem counter = nullptr;
  cl_mem copy = nullptr;

 private:
  static cl_device_id find_device(cl_device_type type) {
    std::array<cl_platform_id, 16> platforms{};
    check(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
    cl_device_id device = nullptr;
    for (cl_platform_id platform : platforms) {
      if (platform != nullptr && clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) return device;
    }
    return nullptr;
  }

  void launch(double rounds, cl_uint step) {
    const auto whole_rounds = static_cast<cl_uint>(rounds);
    const size_t items = 1;
    check(clSetKernelArg(kernel_, 1, sizeof whole_rounds, &whole_rounds));
    check(clSetKernelArg(kernel_, 2, sizeof step, &step));
    check(clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  }

  // From the difference between an empty kernel and a long one, so that a driver's lag does not count.
  void measure_speed() {
    constexpr double rounds = 4e6;
    const auto quickest = [&](double count) {
      Ms best = Ms::max();
      for (int attempt = 0; attempt < 3; ++attempt) {
        const Clock::time_point begun = Clock::now();
        launch(count, 0);
        check(clFinish(queue));
        best = std::min<Ms>(best, Clock::now() - begun);
      }
      return best;
    };
    const Ms empty = quickest(0);
    rounds_per_ms_ = rounds / std::max((quickest(rounds) - empty).count(), 1.0);
  }

  cl_context context_ = nullptr;
  cl_program program_ = nullptr;
  cl_kernel kernel_ = nullptr;
  double rounds_per_ms_ = 0.0;
};
