// Takes the place of external_memory.cpp where Vulkan's headers are absent, or SUBSTEP_EXTERNAL_MEMORY is off.

#include "handoff/paths.hpp"

#include <substep/error.hpp>

namespace substep {

HandoffFactory external_memory_factory(const Gl& /*gl*/, const Compute& /*compute*/) {
  throw Error(
      "Substep was built without it; it needs Linux or Windows, Vulkan's headers and SUBSTEP_EXTERNAL_MEMORY=ON");
}

}  // namespace substep
