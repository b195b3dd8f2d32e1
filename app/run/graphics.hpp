#pragma once

#include "commands.hpp"

namespace substep::app {

/// A surface, and an OpenCL context made to work with it.
struct Graphics {
  explicit Graphics(const RunCommand& command);

  std::unique_ptr<render::Surface> surface;
  Interop interop;
};

}  // namespace substep::app
