#include "primitives/key_sort.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

constexpr std::size_t first_run = 32;

// Equal rounds, one after another, as one phase.
Pass rounds_pass(const std::string& name, std::vector<ItemLauncher> launchers, std::size_t keys_per_item) {
  const auto rounds = std::make_shared<std::vector<ItemLauncher>>(std::move(launchers));
  Phase phase = rounds->front().phase(name, true);
  const std::uint64_t tiles = phase.tiles;
  phase.tiles *= rounds->size();
  phase.tiles_per_wave = divide_up<std::uint64_t>(phase.tiles_per_wave, keys_per_item);
  const auto enqueue = [rounds, tiles, name](cl_command_queue queue, const Slice& slice) {
    for (std::uint64_t at = slice.first_tile, end = at + slice.tiles; at < end;) {
      const Slice part{.first_tile = at % tiles, .tiles = std::min(end - at, tiles - at % tiles)};
      rounds->at(at / tiles).enqueue(queue, part, name);
      at += part.tiles;
    }
  };
  return {phase, enqueue, [rounds](cl_command_queue queue) { rounds->front().rehearse(queue); }};
}

}  // namespace

KeySort::KeySort(const Workbench& bench, std::size_t count) {
  for (cl::Buffer& buffer : keys_) buffer = bench.allocate_bytes(count * sizeof(cl_ulong));
  for (cl::Buffer& buffer : indices_) buffer = bench.allocate_bytes(count * sizeof(cl_uint));
  const std::size_t keys_per_item = bench.device().kind == DeviceKind::cpu ? 2 * first_run : 4;
  const cl::Program program =
      bench.build({"primitives/sort.cl"}, fmt::format("-DRUN={} -DITEMS={}", first_run, keys_per_item));

  cl::Kernel runs(program, "sort_runs");
  set_arguments_from(runs, 1, keys_[1], keys_[0], indices_[0], static_cast<cl_uint>(count));
  passes_.push_back(item_pass("sort runs", {bench, runs, count, Effort::light}));

  std::vector<ItemLauncher> rounds;
  for (std::size_t run = first_run; run < count; run *= 2, ++merges_) {
    cl::Kernel merge(program, "merge_runs");
    const std::size_t from = merges_ % 2;
    set_arguments_from(merge, 1, keys_.at(from), indices_.at(from), keys_.at(1 - from), indices_.at(1 - from),
                       static_cast<cl_uint>(count), static_cast<cl_uint>(run));
    rounds.emplace_back(bench, merge, divide_up(count, keys_per_item), Effort::light);
  }
  if (!rounds.empty()) passes_.push_back(rounds_pass("merge runs", std::move(rounds), keys_per_item));
}

}  // namespace substep::sim
