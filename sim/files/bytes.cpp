#include "files/bytes.hpp"

#include <xxhash.h>

namespace substep::sim {

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace substep::sim
