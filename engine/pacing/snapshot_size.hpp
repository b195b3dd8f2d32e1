#pragma once

#include "base/text.hpp"

#include <substep/error.hpp>

#include <cstddef>

namespace substep {

[[nodiscard]] inline InputError snapshot_too_large(std::size_t bytes, std::size_t room) {
  return InputError{"a snapshot of " + with_commas(bytes) + " bytes does not fit its sink, which holds " +
                    with_commas(room) + "; make the sink as large as Workload::snapshot_bytes"};
}

}  // namespace substep
