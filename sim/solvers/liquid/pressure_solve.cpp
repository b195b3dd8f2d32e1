#include "solvers/liquid/pressure_solve.hpp"

#include "core/reals.hpp"

namespace substep::sim {
namespace {

constexpr std::size_t record_reals = 4;  // SolveRecord in liquid/layout.cl.
constexpr double no_limit = 1e30;

}  // namespace

PressureSolve::PressureSolve(SimulationCore& core, const CellGrid& grid, KernelSet& kernels, const Bodies& bodies,
                             std::size_t iterations)
    : core_(core),
      grid_(grid),
      bodies_(bodies),
      iterations_(iterations),
      pressure_(core.store.add_shared("grid pressure", grid.cell_count() * core.device.real_bytes())),
      potential_(core.store.add_derived_bytes(2 * grid.cell_count() * core.device.real_bytes())),
      directions_{core.store.add_derived_bytes(2 * grid.cell_count() * core.device.real_bytes()),
                  core.store.add_derived_bytes(2 * grid.cell_count() * core.device.real_bytes())},
      product_parts_(core.device.allocate_reals(2 * grid.groups.count)),
      multigrid_(core, grid, kernels, product_parts_),
      build_stencils_{
          kernels.add("build_stencils", {{"direction", directions_[0]}, {"last_direction", directions_[1]}}),
          grid.groups, "build stencils"},
      start_{kernels.add("start_solve"), grid.groups, "start solve"},
      choose_direction_{kernels.add("choose_direction"), grid.groups, "choose direction"},
      advance_{kernels.add("advance_solve"), grid.groups, "advance solve"},
      apply_{kernels.add("apply_pressure"), grid.groups, "apply pressure"},
      guess_impulses_(impulse_sum(kernels, pressure_, 1, bodies.free())),
      direction_impulses_(impulse_sum(kernels, directions_[0], 2, bodies.free())),
      solved_impulses_(impulse_sum(kernels, potential_, 2, bodies.free())),
      force_impulses_(impulse_sum(kernels, potential_, 2, ~cl_ulong{0})) {
  cl_mem record = core.store.add_shared("solve record", record_reals * core.device.real_bytes());
  kernels.share({{"pressure", pressure_},
                 {"potential", potential_},
                 {"response", core.device.allocate_reals(2 * grid.cell_count())},
                 {"products", core.device.allocate_reals(2 * iterations)},
                 {"product_parts", product_parts_},
                 {"curvature_parts", core.device.allocate_reals(2 * grid.groups.count)},
                 {"error_parts", core.device.allocate_reals(2 * grid.groups.count)},
                 {"record", record}});
  record_ = core.device.make_readback(record);
  core.observed.push_back(record_.get());
}

Launch PressureSolve::impulse_sum(KernelSet& kernels, cl_mem potential, cl_uint stride, cl_ulong wanted) const {
  return {kernels.add("sum_impulses", {{"potential", potential},
                                       {"stride", stride},
                                       {"scale", 1.0},
                                       {"lowest", -no_limit},
                                       {"highest", no_limit},
                                       {"wanted", wanted}}),
          {.count = bodies_.count() * Bodies::parts, .size = grid_.groups.size},
          "sum impulses"};
}

void PressureSolve::configure(const Scales& scales) const {
  guess_impulses_.kernel.set({{"scale", 1.0 / scales.pascals}, {"lowest", 0.0}, {"highest", scales.highest_guess}});
}

Passes PressureSolve::passes() const {
  const auto some_iterations = [this](cl_command_queue queue, const Slice& slice) {
    for (std::uint64_t tile = slice.first_tile; tile < slice.first_tile + slice.tiles; ++tile) {
      iterate(queue, static_cast<cl_uint>(tile), slice.sampler);
    }
  };
  return {{.phase = {.name = "start solve"},
           .enqueue = [this](cl_command_queue queue, const Slice& slice) { start(queue, slice.sampler); }},
          {.phase = {.name = "iterate", .tiles = iterations_}, .enqueue = some_iterations},
          {.phase = {.name = "apply pressure"},
           .enqueue = [this](cl_command_queue queue, const Slice& slice) { finish(queue, slice.sampler); }}};
}

void PressureSolve::start(cl_command_queue queue, Sampler* sampler) const {
  build_stencils_(queue, sampler);
  multigrid_.enqueue_coarsening(queue, sampler);
  if (bodies_.free() != 0) {
    guess_impulses_(queue, sampler);
    bodies_.enqueue_push(queue, sampler);
  }
  start_(queue, sampler);
}

void PressureSolve::iterate(cl_command_queue queue, cl_uint iteration, Sampler* sampler) const {
  const double steps = share_of(1, iterations_);
  cl_mem direction = directions_.at(iteration % 2);
  multigrid_.enqueue_cycle(queue, sampler, steps);
  choose_direction_.kernel.set(
      {{"iteration", iteration}, {"direction", direction}, {"last_direction", directions_.at(1 - iteration % 2)}});
  choose_direction_(queue, sampler, steps);
  if (bodies_.free() != 0) {
    direction_impulses_.kernel.set({{"potential", direction}});
    direction_impulses_(queue, nullptr);
    bodies_.enqueue_answer(queue, nullptr);
  }
  advance_.kernel.set({{"iteration", iteration}, {"direction", direction}});
  advance_(queue, sampler, steps);
}

void PressureSolve::finish(cl_command_queue queue, Sampler* sampler) const {
  apply_(queue, sampler);
  if (bodies_.free() == 0) return;
  solved_impulses_(queue, sampler);
  bodies_.enqueue_settle(queue, sampler);
}

void PressureSolve::enqueue_forces(cl_command_queue queue) const {
  if (bodies_.count() == 0) return;
  force_impulses_(queue, nullptr);
  bodies_.enqueue_report(queue);
}

std::optional<PressureSolve::Record> PressureSolve::latest() const {
  const auto copy = record_->latest();
  if (!copy) return std::nullopt;
  return struct_at<Record>(decode_reals(copy->bytes, core_.device.precision()), 0);
}

}  // namespace substep::sim
