#pragma once

#include "panels/typed_number.hpp"
#include "panels/widgets.hpp"

namespace substep::panels {

/// The values that a drag reaches. It grows to take in a value that lies outside it.
struct Travel {
  /// `square` gives more of the way to the values near `min`, which may be 0. `logarithmic` needs a `min` above 0.
  enum class Scale { linear, square, logarithmic };

  double min = 0.0;
  double max = 1.0;
  Scale scale = Scale::linear;
};

struct Slider {
  double value = 0.0;  ///< Infinity for `accepted.word`.
  Travel travel;
  Accepted accepted;
  std::string shown;  ///< The caption. By default the value and its unit.
  std::optional<double>
      own;             ///< The scene's value: it has a tick, a drag snaps to it, and a right click returns to it.
  float spare = 0.0F;  ///< Width to leave at the right.
};

struct SliderEdit {
  double value = 0.0;
  bool dragged = false;  ///< Then it has been rounded to what a drag can mean.
};

/// A term, and a slider that is dragged, or clicked to type a value. Returns the user's change.
[[nodiscard]] std::optional<SliderEdit> slider(Term term, const Slider& spec);

}  // namespace substep::panels
