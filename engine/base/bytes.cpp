#include "base/bytes.hpp"

#define XXH_INLINE_ALL  // So that programs which link the engine need no further library.
#include <xxhash.h>

namespace substep {

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace substep
