#include "custom/user_grid.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

bool is_periodic(const Parameters& parameters) {
  return parameters.word("neighbours.periodic") == "true";
}

}  // namespace

std::vector<ParameterSpec> UserGrid::parameters() {
  std::vector<ParameterSpec> specs{{.key = "neighbours.radius",
                                    .help = "Within which particles are neighbours",
                                    .unit = "length",
                                    .min = 1e-9,
                                    .max = 1e9,
                                    .words = {"auto"}},
                                   {.key = "neighbours.count",
                                    .help = "How many an automatic radius holds, when particles fill the box evenly",
                                    .value = 30.0,
                                    .min = 0.1,
                                    .max = 500.0},
                                   {.key = "neighbours.periodic",
                                    .help = "Whether neighbours are found across the faces of the box",
                                    .words = {"false", "true"}}};
  add_box(specs, "box", "the neighbour grid", {.low = {-1, -1, -1}, .high = {1, 1, 1}});
  return specs;
}

std::string UserGrid::defines(const Parameters& parameters) {
  return is_periodic(parameters) ? "-DSUBSTEP_PERIODIC" : "";
}

UserGrid::UserGrid(const ParticleStore& store, const Parameters& parameters, const cl::Buffer& faults)
    : store_(store),
      faults_(faults),
      sorted_(store.allocate(4 * std::size_t{store.count()})),
      order_(store.allocate_bytes(store.count() * sizeof(cl_uint))),
      program_(
          store.build({"common/faults.cl", "grid/cells.cl", "grid/build.cl", "custom/sort.cl"}, defines(parameters))),
      sort_(program_, "sort_positions"),
      grid_(store, program_, sort_, faults) {
  set_arguments_from(sort_, NeighbourGrid::first_own_argument, store.position(), sorted_, order_);
  const double longest = NeighbourGrid::longest_periodic_reach(box_of(parameters));
  if (is_periodic(parameters) && parameters.number("neighbours.radius") > longest) {
    throw InputError(fmt::format("neighbours.radius can be at most {:.3g} in this periodic box", longest));
  }
}

void UserGrid::prepare(const Parameters& parameters) {
  const Box box = box_of(parameters);
  const double given = parameters.number("neighbours.radius");
  grid_.configure(
      box,
      given > 0.0 ? given : NeighbourGrid::reach_holding(parameters.number("neighbours.count"), box, store_.count()),
      {});
}

void UserGrid::describe_to(cl::Kernel& kernel, cl_uint index) const {
  grid_.describe_to(kernel, index);
  set_arguments_from(kernel, index + 2, sorted_, order_, faults_);
}

Passes UserGrid::passes() {
  Passes passes = grid_.passes();
  passes.back().enqueue = [this, launch_slice = passes.back().enqueue](cl_command_queue queue, const Slice& slice) {
    sort_.setArg(NeighbourGrid::first_own_argument, store_.position());
    launch_slice(queue, slice);
  };
  return passes;
}

}  // namespace substep::sim
