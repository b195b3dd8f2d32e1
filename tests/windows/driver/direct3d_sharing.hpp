#pragma once

#include "driver/layer.hpp"

namespace substep::test_driver {

/// It goes outside the other parts, so that they count the objects and commands that it makes.
void wrap_for_direct3d(cl_icd_dispatch& table);

}  // namespace substep::test_driver
