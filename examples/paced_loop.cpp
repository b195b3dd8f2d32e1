// Runs a kernel as often as fits in each 1/60 s, and reads its result in every frame without waiting. No OpenGL.

#include <substep/pacer.hpp>
#include <substep/readback.hpp>

#include <CL/opencl.hpp>

#include <cstdio>
#include <cstring>

constexpr const char* source = R"(kernel void advance(global uint* counts) {
  float x = get_global_id(0);
  for (int i = 0; i < 200; ++i) x = 0.5f * x + 1;
  counts[get_global_id(0)] += x > 0;
})";

struct Counter : substep::Workload {
  static constexpr std::size_t items = 4096;
  std::vector<cl_uint> zeros = std::vector<cl_uint>(items);
  cl::CommandQueue queue{cl::Context::getDefault(), cl::QueueProperties::Profiling};
  cl::Buffer counts{zeros.begin(), zeros.end(), false};
  cl::KernelFunctor<cl::Buffer> advance{cl::Program(source, true), "advance"};
  substep::Readback first_count{queue(), counts(), sizeof(cl_uint)};

  void enqueue(cl_command_queue /*queue*/, const substep::Slice& /*slice*/) override {
    advance({queue, items}, counts);
  }
  std::vector<substep::Readback*> observe(cl_command_queue /*queue*/) override { return {&first_count}; }
};

int main() try {
  Counter counter;
  substep::Pacer pacer(counter.queue(), counter, nullptr, {.settings = {.rate = {60}}});
  for (int frame = 0; frame < 120; ++frame) {
    pacer.begin_frame();
    if (const auto copy = counter.first_count.latest()) {
      cl_uint count = 0;
      std::memcpy(&count, copy->bytes.data(), sizeof count);
      std::printf("frame %d: step %s has count %u\n", frame, std::to_string(copy->step).c_str(), count);
    }
    pacer.end_frame();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
