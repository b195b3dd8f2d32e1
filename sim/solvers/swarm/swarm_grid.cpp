#include "solvers/swarm/swarm_grid.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::sim {
namespace {

// A swarm's terms are cheap, so most of its cost is candidates that turn out to be too far. Fine columns leave fewer.
constexpr Fineness swarm_fineness{.columns = 8, .rows = 1};
constexpr double densest_coloured = 10.0;  // In multiples of the neighbours of an even spread. Clumps reach about that.
constexpr double drawn_radius = 0.25;      // As a share of the distance between evenly spread members.

}  // namespace

SwarmGrid::SwarmGrid(SimulationCore& core, std::string_view constants_file, std::string_view move_file,
                     const std::string& move_kernel)
    : core_(core),
      id_(core.store.track_ids()),
      program_(NeighbourGrid::build_with(
          core, {"common/random.cl", "swarm/sort.cl", "swarm/images.cl", constants_file, move_file, Tally::file},
          fmt::format("-DSUBSTEP_WRAPS -DGROUP={} {}", group_size(), Tally::options(core)))),
      grid_(core, program_),
      tally_(core, program_),
      sort_(program_.kernel("sort_swarm")),
      move_(program_.kernel(move_kernel,
                            {{"tone", core.store.add({.name = "tone", .type = {ValueType::Scalar::float32}})},
                             {"extras", tally_.extras()},
                             {"faults", core.watchdog.faults()}})) {
  const std::size_t count = core.count();
  cl_mem sorted_position = core.device.allocate_reals(4 * count);
  cl_mem sorted_velocity_yz = core.device.allocate_reals(2 * count);
  cl_mem sorted_velocity_x_and_mass = core.device.allocate_reals(2 * count);
  cl_mem sorted_id = core.device.allocate_bytes(count * sizeof(cl_uint));
  for (const Kernel* kernel : {&sort_, &move_}) {
    kernel->set({{"position", core.store.position()},
                 {"velocity", core.store.velocity()},
                 {"id", id_},
                 {"sorted_position", sorted_position},
                 {"sorted_velocity_yz", sorted_velocity_yz},
                 {"sorted_velocity_x_and_mass", sorted_velocity_x_and_mass},
                 {"sorted_id", sorted_id}});
  }
}

double SwarmGrid::configure(const SwarmSettings& settings, std::uint64_t species) {
  const Box box = settings.box.checked();
  const double reach = NeighbourGrid::reach_holding(settings.neighbours, box, core_.count());
  grid_.configure(box, reach, swarm_fineness);
  grid_.bind_sort(sort_);
  grid_.bind_search(move_);
  sort_.set({{"species", static_cast<cl_uint>(species)}});
  return reach;
}

void SwarmGrid::describe(Appearance& appearance, const SwarmSettings& settings) const {
  const Box box = settings.box.checked();
  appearance.scales.push_back({.colouring = Colouring::density,
                               .label = "Neighbours",
                               .field = tally_.extra(0),
                               .span = densest_coloured * settings.neighbours});
  appearance.box = box;
  appearance.smallest_radius = appearance.largest_radius = drawn_radius * std::cbrt(box.volume() / core_.count());
}

Passes SwarmGrid::sort_and(Pass move_pass) {
  return {grid_.count_pass(), grid_.scan_pass(), grid_.fill_pass(), core_.particle_pass("sort", sort_, Writes::scratch),
          std::move(move_pass)};
}

std::string likely_swarm_fault(FaultKind kind) {
  return kind == FaultKind::crowded ? "the swarm has collapsed, or starts in one place; weaken what draws it "
                                      "together, or spread it over the box"
                                    : "most likely dt is too large for the swarm's speeds; lower it";
}

SolverKind swarm_kind(std::string name, std::vector<ParameterSpec> parameters) {
  // Beside the grid and the tally: the ids on both sides of the sort, the tone, and the sorted members.
  const auto memory = [](const Scene& scene) {
    return MemoryNeed{NeighbourGrid::bytes_per_particle + 2 * sizeof(cl_uint) + sizeof(float) +
                      (Tally::reals_per_particle + 8) * bytes_per_real(scene.precision())};
  };
  return {.name = std::move(name),
          .parameters = std::move(parameters),
          .defaults = {{"pacing", "realtime"}, {"look.style", "spheres"}, {"look.palette", "candy"}},
          .memory = memory,
          // A swarm starts evenly spread, and gathers until each member has about five times as many neighbours.
          .count_rule = [](const Scene& /*scene*/) { return CountRule{.developed_cost = 3.5}; }};
}

}  // namespace substep::sim
