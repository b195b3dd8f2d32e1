#pragma once

#include <substep/units.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace substep::render {

/// docs/looks.md says what each has.
enum class Quality { low, medium, high, best };
inline constexpr std::array<std::string_view, 4> quality_names{"low", "medium", "high", "best"};

[[nodiscard]] constexpr std::string_view name(Quality quality) {
  return quality_names.at(static_cast<std::size_t>(quality));
}

struct Detail {
  Quality quality = Quality::high;
  std::size_t stride = 1;  ///< One particle in this many is drawn.
};

/// While drawing takes much of the frame, lowers the quality, and after that thins the particles out. Brings both back
/// when there is room. Pure.
class DetailGovernor {
 public:
  /// It starts at `first`, and never chooses `best` by itself.
  explicit DetailGovernor(Quality first) : first_(first), detail_{.quality = first} {}

  /// Holds the quality, with every particle drawn. Empty goes back to choosing both.
  void pin(std::optional<Quality> quality);
  void observe(Milliseconds draw, Milliseconds period, std::size_t particles);

  [[nodiscard]] std::optional<Quality> pinned() const { return pinned_; }
  [[nodiscard]] Detail detail() const { return detail_; }

 private:
  Quality first_;
  std::optional<Quality> pinned_;
  Detail detail_;
  Milliseconds slow_for_{};
  Milliseconds fast_for_{};
  /// Scales the wait before the quality rises. It doubles whenever the quality falls, so that it cannot oscillate for
  /// long.
  double rise_delay_ = 1.0;
};

}  // namespace substep::render
