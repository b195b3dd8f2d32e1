#pragma once

#include "compute/program.hpp"

#include <substep/device.hpp>
#include <substep/readback.hpp>
#include <substep/workload.hpp>

namespace substep::test {

/// A client of the engine that has no particles. Every step adds i + 1 to cell i, by way of a scratch grid, so that
/// any cell says which step it is from.
class CounterGrid final : public Workload {
 public:
  static constexpr std::size_t row = 64;
  static constexpr std::size_t cells = 32 * row;
  static constexpr std::size_t bytes = cells * sizeof(cl_uint);

  explicit CounterGrid(cl_command_queue queue)
      : queue_(retained<cl::CommandQueue>(queue)),
        grid_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes),
        scratch_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes),
        add_(build_program(queue_, R"(
          kernel void add(global const uint* from, global uint* to, uint first, uint times) {
            const uint i = first + get_global_id(0);
            to[i] = from[i] + times * (i + 1);
          })"),
             "add"),
        readback_(queue, grid_(), bytes) {
    queue_.enqueueFillBuffer(grid_, cl_uint{0}, 0, bytes);
    queue_.finish();
  }

  [[nodiscard]] std::vector<Phase> phases() const override {
    return {{.name = "add", .tiles = cells / row, .tiles_per_wave = 3, .scratch_only = true},
            {.name = "keep", .tiles = cells / row}};
  }

  void enqueue(cl_command_queue queue, const Slice& slice) override {
    const bool adding = slice.phase == 0;
    set_arguments(add_, adding ? grid_ : scratch_, adding ? scratch_ : grid_,
                  static_cast<cl_uint>(slice.first_tile * row), static_cast<cl_uint>(adding));
    launch(queue, add_, {.groups = slice.tiles, .group_size = row},
           sample(slice.sampler, adding ? "add" : "keep", static_cast<double>(slice.tiles * row) / cells));
  }

  [[nodiscard]] std::size_t snapshot_bytes() const override { return bytes; }

  void enqueue_snapshot(cl_command_queue queue, cl_mem target) override {
    set_arguments(add_, grid_, retained<cl::Buffer>(target), cl_uint{0}, cl_uint{0});
    launch(queue, add_, {.groups = cells / row, .group_size = row});
  }

  [[nodiscard]] std::vector<Readback*> observe(cl_command_queue /*queue*/) override { return {&readback_}; }

  [[nodiscard]] Readback& readback() { return readback_; }

  /// The bytes of the grid after `step` steps.
  [[nodiscard]] static std::vector<std::byte> expected(std::uint64_t step) {
    std::vector<cl_uint> values(cells);
    for (std::size_t index = 0; index < cells; ++index) values[index] = static_cast<cl_uint>(step * (index + 1));
    const auto raw = std::as_bytes(std::span(values));
    return {raw.begin(), raw.end()};
  }

 private:
  cl::CommandQueue queue_;
  cl::Buffer grid_;
  cl::Buffer scratch_;
  cl::Kernel add_;
  Readback readback_;
};

}  // namespace substep::test
