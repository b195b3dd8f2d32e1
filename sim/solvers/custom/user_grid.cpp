#include "solvers/custom/user_grid.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {

bool UserGrid::is_own_argument(std::string_view name) {
  return name == "substep_grid" || name == "substep_starts" || name == "substep_sorted" || name == "substep_order" ||
         name == "substep_halted";
}

UserGrid::UserGrid(SimulationCore& core, const UserGridSettings& settings)
    : core_(core),
      sorted_(core.device.allocate_reals(4 * std::size_t{core.count()})),
      order_(core.device.allocate_bytes(core.count() * sizeof(cl_uint))),
      program_(NeighbourGrid::build_with(core, {"custom/sort.cl"}, settings.options())),
      sort_(program_.kernel("sort_positions", {{"sorted", sorted_}, {"order", order_}})),
      grid_(core, program_) {}

void UserGrid::configure(const UserGridSettings& settings) {
  const Box box = settings.box.checked();
  const double longest = NeighbourGrid::longest_periodic_reach(box);
  if (settings.periodic && settings.radius > longest) {
    throw InputError(fmt::format("neighbours.radius can be at most {:.3g} in this periodic box", longest));
  }
  grid_.configure(box, settings.radius.value_or(NeighbourGrid::reach_holding(settings.count, box, core_.count())), {});
  grid_.bind_sort(sort_);
}

void UserGrid::bind(const Kernel& kernel) const {
  grid_.bind_search(kernel, "substep_");
  kernel.set({{"substep_sorted", sorted_}, {"substep_order", order_}, {"substep_halted", core_.watchdog.faults()}});
}

Passes UserGrid::passes() {
  const auto follow_positions = [this](cl_command_queue /*queue*/, const Slice& /*slice*/) {
    sort_.set({{"position", core_.store.position()}});
  };
  return {grid_.count_pass(), grid_.scan_pass(), grid_.fill_pass(),
          before_each_launch(follow_positions, core_.particle_pass("sort", sort_, Writes::scratch))};
}

}  // namespace substep::sim
