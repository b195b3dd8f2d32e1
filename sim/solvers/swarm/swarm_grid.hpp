#pragma once

// What particle life and the flock share.

#include "parts/neighbour_grid.hpp"
#include "parts/tally.hpp"
#include "scene/box_settings.hpp"

namespace substep::sim {

struct SwarmSettings : Settings {
  double default_neighbours = 0.0;
  double dt = number({.key = "dt",
                      .help = "The fixed time step",
                      .unit = "s",
                      .effect = Effect::live,
                      .value = 0.005,
                      .min = 1e-30,
                      .max = 1e30,
                      .slider_min = 1e-3,
                      .slider_max = 0.02});
  double neighbours = number({.key = "swarm.neighbours",
                              .help = "How many are within reach when evenly spread, which sets the reach",
                              .effect = Effect::live,
                              .value = default_neighbours,
                              .min = 0.1,
                              .max = 500.0,
                              .slider_min = 10.0,
                              .slider_max = 120.0});
  BoxSettings box = group<BoxSettings>(BoxDeclaration{.what = "the periodic box", .value = {{-1, -1, -1}, {1, 1, 1}}});
};

/// A periodic grid, with the kernel that sorts a swarm into it and the one that moves it.
class SwarmGrid {
 public:
  /// `move_file` has the kernel `move_kernel`, which takes SWARM_ARGUMENTS.
  SwarmGrid(SimulationCore& core, std::string_view constants_file, std::string_view move_file,
            const std::string& move_kernel);

  /// Returns the reach. Members take turns at the `species` by their ids.
  double configure(const SwarmSettings& settings, std::uint64_t species);
  void describe(Appearance& appearance, const SwarmSettings& settings) const;

  /// The passes of a step, of which `move_pass` is the last.
  [[nodiscard]] Passes sort_and(Pass move_pass);
  [[nodiscard]] Pass move_pass(std::optional<std::size_t> group_size = std::nullopt) const {
    return core_.particle_pass("move", move_, Writes::state, Effort::heavy, group_size);
  }
  /// GROUP in the kernels, for one that has local memory.
  [[nodiscard]] std::size_t group_size() const { return core_.device.covering(1).size; }
  [[nodiscard]] const Kernel& move() const { return move_; }
  /// The sums are of the headings' x, y and z and of the neighbours. The maxima are the speed and the neighbours.
  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  SimulationCore& core_;
  cl_mem id_;
  Program program_;
  NeighbourGrid grid_;
  Tally tally_;
  Kernel sort_;
  Kernel move_;
};

[[nodiscard]] std::string likely_swarm_fault(FaultKind kind);
/// With all but its `make`.
[[nodiscard]] SolverKind swarm_kind(std::string name, std::vector<ParameterSpec> parameters);

}  // namespace substep::sim
