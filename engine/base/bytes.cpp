#include "base/bytes.hpp"

#define XXH_INLINE_ALL  // So that programs which link the engine need no further library.
#include <xxhash.h>

#include <future>
#include <thread>
#include <vector>

namespace substep {

std::size_t spare_cores() {
  static const std::size_t cores = std::thread::hardware_concurrency() / 2;
  return cores;
}

void copy_on_several_cores(void* to, const void* from, std::size_t bytes, std::size_t cores) {
  constexpr std::size_t least_part = 1U << 20U;  // Takes a few times as long to copy as a thread does to start.
  constexpr std::size_t most_parts = 4;          // Eight were slower, for 8 MiB.
  const std::size_t parts = std::clamp<std::size_t>(std::min(bytes / least_part, cores), 1, most_parts);
  const auto copy_part = [=](std::size_t part) {
    const std::size_t first = bytes * part / parts;
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                bytes * (part + 1) / parts - first);
  };
  std::vector<std::future<void>> others;  // Each waits for its thread as it goes.
  for (std::size_t part = 1; part < parts; ++part) others.push_back(std::async(std::launch::async, copy_part, part));
  copy_part(0);
}

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace substep
