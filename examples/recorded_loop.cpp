// An existing loop of a write, two kernels and two reads. The lines marked "added" record it, for `substep report
// loop.csv` and for Perfetto.

#include <substep/recorder.hpp>  // added

#include <CL/opencl.hpp>

#include <cstdio>

constexpr const char* source = R"(
  kernel void square(global float* values) { values[get_global_id(0)] *= values[get_global_id(0)]; }
  kernel void count(global const float* values, global int* total) { if (values[get_global_id(0)] > 1) atomic_inc(total); })";

int main() try {
  constexpr std::size_t items = 65'536;
  constexpr std::size_t bytes = items * sizeof(float);
  const std::vector<float> input(items, 1.5F);
  std::vector<float> output(items);
  std::vector<cl_int> total{0};

  const cl::CommandQueue queue(cl::Context::getDefault(), cl::QueueProperties::Profiling);
  const cl::Buffer values(CL_MEM_READ_WRITE, bytes);
  const cl::Buffer counter(total.begin(), total.end(), false);
  const cl::Program program(source, true);
  cl::Kernel square(program, "square");
  cl::Kernel count(program, "count");
  square.setArg(0, values);
  count.setArg(0, values);
  count.setArg(1, counter);

  substep::Recorder recorder({.capture = "loop.csv", .trace = "loop.json"});  // added
  for (int turn = 0; turn < 100; ++turn) {
    clEnqueueWriteBuffer(queue(), values(), CL_FALSE, 0, bytes, input.data(), 0, nullptr,
                         recorder.event("write", bytes));  // added, in place of nullptr
    clEnqueueNDRangeKernel(queue(), square(), 1, nullptr, &items, nullptr, 0, nullptr,
                           recorder.event("square"));  // added
    clEnqueueNDRangeKernel(queue(), count(), 1, nullptr, &items, nullptr, 0, nullptr,
                           recorder.event("count"));  // added
    clEnqueueReadBuffer(queue(), counter(), CL_TRUE, 0, sizeof(cl_int), total.data(), 0, nullptr,
                        recorder.event("read total", sizeof(cl_int)));  // added
    clEnqueueReadBuffer(queue(), values(), CL_TRUE, 0, bytes, output.data(), 0, nullptr,
                        recorder.event("read values", bytes));  // added
    recorder.end_frame();                                       // added
  }
  std::printf("counted %d\n", total[0]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
