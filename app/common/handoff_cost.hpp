#pragma once

#include "common/table.hpp"
#include "run/graphics.hpp"

namespace substep::app {

struct HandoffTrial {
  Workload& workload;
  Workload& tiny;  ///< The same, with a snapshot of at most 16 bytes.
  std::size_t snapshots = 200;
};

/// The cost of one snapshot: everything from packing it until OpenGL has read from it, done in series on an idle
/// device, less the same waits around a tiny snapshot that is not shared.
[[nodiscard]] Row measure_handoff(const Graphics& graphics, HandoffPath path, const HandoffTrial& trial);

}  // namespace substep::app
