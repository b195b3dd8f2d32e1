#include "parts/key_sort.hpp"

#include "core/arithmetic.hpp"
#include "core/passes.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

// Runs of this length are sorted by comparing every pair, which saves five rounds of merging.
constexpr std::size_t first_run = 32;

// Equal rounds, one after another, as one phase.
Pass rounds_pass(const std::string& name, std::vector<ItemLauncher> launchers, std::size_t keys_per_item) {
  const auto rounds = std::make_shared<std::vector<ItemLauncher>>(std::move(launchers));
  Phase phase = rounds->front().phase(name, Writes::scratch);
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
  return {.phase = phase, .enqueue = enqueue, .warm_up = [rounds](cl_command_queue queue) {
            rounds->front().warm_up(queue);
          }};
}

}  // namespace

KeySort::KeySort(KernelDevice& device, std::size_t count) {
  for (cl_mem& buffer : keys_) buffer = device.allocate_bytes(count * sizeof(cl_ulong));
  for (cl_mem& buffer : indices_) buffer = device.allocate_bytes(count * sizeof(cl_uint));
  // A work-item searches for where its keys start, and then merges them. A CPU has few cores, so it searches less.
  const std::size_t keys_per_item = device.is_cpu() ? 2 * first_run : 4;
  const Program program =
      device.build({"primitives/sort.cl"}, fmt::format("-DRUN={} -DITEMS={}", first_run, keys_per_item));

  const Kernel runs = program.kernel("sort_runs", {{"keys", keys_[1]},
                                                   {"sorted_keys", keys_[0]},
                                                   {"sorted_indices", indices_[0]},
                                                   {"count", static_cast<cl_uint>(count)}});
  passes_.push_back(ItemLauncher(device, runs, count, Effort::light).pass("sort runs", Writes::scratch));

  std::vector<ItemLauncher> rounds;
  for (std::size_t run = first_run; run < count; run *= 2, ++merges_) {
    const std::size_t from = merges_ % 2;
    const Kernel merge = program.kernel("merge_runs", {{"keys", keys_.at(from)},
                                                       {"indices", indices_.at(from)},
                                                       {"merged_keys", keys_.at(1 - from)},
                                                       {"merged_indices", indices_.at(1 - from)},
                                                       {"count", static_cast<cl_uint>(count)},
                                                       {"run", static_cast<cl_uint>(run)}});
    rounds.emplace_back(device, merge, divide_up(count, keys_per_item), Effort::light);
  }
  if (!rounds.empty()) passes_.push_back(rounds_pass("merge runs", std::move(rounds), keys_per_item));
}

}  // namespace substep::sim
