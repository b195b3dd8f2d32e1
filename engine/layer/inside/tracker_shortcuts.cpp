// The Tracker's part in letting tiny kernels past it. Where the host can barely enqueue them fast enough, its two
// locks, its look-ups and its two readings of the clock would slow the stream by several percent.

#include "layer/inside/platform.hpp"
#include "layer/inside/tracker.hpp"

#include <array>
#include <utility>

namespace substep::layer {
namespace {

// The Tracker sees a stream this often at least, so the sampler is never late by more than half of its interval.
constexpr Milliseconds longest_shortcut{2.0};
// The work that all shortcuts together let through unseen, which is a small part of any useful pace.
constexpr Milliseconds most_unseen_work{0.5};
constexpr double most_unseen_launches = 256;
// Each wait looks at all of them.
constexpr std::size_t most_shortcuts = 128;

struct KnownShortcut {
  cl_command_queue queue = nullptr;
  cl_kernel kernel = nullptr;
  std::uint64_t items = 0;
  std::uint64_t generation = 0;
  Shortcut* shortcut = nullptr;
};

std::atomic<std::uint64_t> shortcut_generation{1};

/// This thread's place for the kernel. Two kernels that share one take turns in it.
KnownShortcut& known_shortcut(cl_kernel kernel) {
  constexpr unsigned index_bits = 7;
  constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;  // Spreads addresses that differ in a few bits.
  thread_local std::array<KnownShortcut, std::size_t{1} << index_bits> known;
  return known.at(reinterpret_cast<std::uintptr_t>(kernel) * golden_ratio >> (64 - index_bits));
}

}  // namespace

void Tracker::forget_shortcuts() {
  ++shortcut_generation;
}

Shortcut* Tracker::shortcut_for(cl_command_queue queue, const Command& command) {
  if (command.kernel == nullptr) return nullptr;
  const KnownShortcut& known = known_shortcut(command.kernel);
  const bool matches = known.kernel == command.kernel && known.queue == queue && known.items == command.items &&
                       known.generation == shortcut_generation.load(std::memory_order_relaxed);
  return matches ? known.shortcut : nullptr;
}

void Tracker::open_shortcut(Queue& queue, Series& series, const Command& command, Instant now) {
  if (command.kernel == nullptr || !series.sampling.is_stream || !series.cost) return;
  const Ticks ticks = read_ticks();
  tick_rate_.add(ticks, now);
  if (!tick_rate_.is_known() || (!series.has_shortcut && shortcuts_.size() == most_shortcuts)) return;
  if (!std::exchange(series.has_shortcut, true)) shortcuts_.emplace_back(&queue, &series);
  const Milliseconds work =
      channel_.pace() ? most_unseen_work / static_cast<double>(shortcuts_.size()) : longest_shortcut;
  series.shortcut.open(static_cast<std::uint64_t>(std::min(work / *series.cost, most_unseen_launches)),
                       ticks + tick_rate_.ticks_in(longest_shortcut));
  known_shortcut(command.kernel) = {queue.handle, command.kernel, command.items, shortcut_generation, &series.shortcut};
}

void Tracker::settle_shortcut(Queue& queue, Series& series) {
  const auto [launches, in_calls] = series.shortcut.take();
  if (launches == 0) return;
  series.sampling.unasked += static_cast<double>(launches);
  add_untimed(queue, series, launches, 0, tick_rate_.time_of(in_calls), series.sampling.last_seen.value_or(Instant{}));
}

void Tracker::settle_shortcuts() {
  for (const auto& [queue, series] : shortcuts_) settle_shortcut(*queue, *series);
}

}  // namespace substep::layer
