#pragma once

#include <substep/units.hpp>

#include <cstddef>

namespace substep::render {

struct Detail {
  std::size_t stride = 1;  ///< One particle in this many is drawn.
};

/// Thins the particles out while drawing alone takes most of the frame, and brings them back when there is room. Pure.
class DetailGovernor {
 public:
  void observe(Milliseconds draw, Milliseconds period, std::size_t particles);
  [[nodiscard]] Detail detail() const { return detail_; }

 private:
  Detail detail_;
  Milliseconds slow_for_{};
  Milliseconds fast_for_{};
};

}  // namespace substep::render
