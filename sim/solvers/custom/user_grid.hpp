#pragma once

#include "parts/neighbour_grid.hpp"
#include "scene/box_settings.hpp"

namespace substep::sim {

struct UserGridSettings : Settings {
  std::optional<double> radius = number_or_auto({.key = "neighbours.radius",
                                                 .help = "Within which particles are neighbours",
                                                 .unit = "length",
                                                 .effect = Effect::live,
                                                 .min = 1e-9,
                                                 .max = 1e9});
  double count = number({.key = "neighbours.count",
                         .help = "How many an automatic radius holds, when particles fill the box evenly",
                         .effect = Effect::live,
                         .value = 30.0,
                         .min = 0.1,
                         .max = 500.0});
  bool periodic = flag({.key = "neighbours.periodic",
                        .help = "Whether neighbours are found across the faces of the box",
                        .effect = Effect::rebuild});
  BoxSettings box =
      group<BoxSettings>(BoxDeclaration{.what = "the neighbour grid", .value = {{-1, -1, -1}, {1, 1, 1}}});

  /// For any program that uses the grid.
  [[nodiscard]] std::string options() const { return periodic ? "-DSUBSTEP_PERIODIC" : ""; }
};

/// The neighbour grid, for kernels that take NEIGHBOURS. The user's arrays keep their order.
class UserGrid {
 public:
  /// Whether it is one of those that NEIGHBOURS stands for.
  [[nodiscard]] static bool is_own_argument(std::string_view name);

  UserGrid(SimulationCore& core, const UserGridSettings& settings);

  /// Throws InputError if the box is periodic, and too small for the radius.
  void configure(const UserGridSettings& settings);
  /// Sets a kernel's NEIGHBOURS. It follows each configure().
  void bind(const Kernel& kernel) const;
  /// They sort whichever buffer then holds the positions.
  [[nodiscard]] Passes passes();

 private:
  const SimulationCore& core_;
  cl_mem sorted_;
  cl_mem order_;
  Program program_;
  Kernel sort_;
  NeighbourGrid grid_;
};

}  // namespace substep::sim
