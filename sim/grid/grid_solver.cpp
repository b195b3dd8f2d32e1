#include "grid/grid_solver.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

LaunchShape tally_shape(const ParticleStore& store) {
  const LaunchShape whole = store.covering(store.count());
  if (store.device().kind == DeviceKind::cpu) return {.groups = 1, .group_size = 1};
  return {.groups = std::min<std::size_t>(whole.groups, 256), .group_size = whole.group_size};
}

cl::Program build_on_grid(const ParticleStore& store, std::vector<std::string_view> files, const std::string& defines) {
  if (store.textbook_search()) files.insert(files.begin(), "grid/textbook.cl");
  files.insert(files.begin(), {"common/roots.cl", "common/bits.cl", "common/faults.cl", "grid/cells.cl",
                               "grid/build.cl", "grid/sieve.cl"});
  files.emplace_back("primitives/tally.cl");
  return store.build(files, fmt::format("-DTALLY_GROUP={} {}", tally_shape(store).group_size, defines));
}

}  // namespace

GridSolver::GridSolver(ParticleStore& store, const Kernels& kernels)
    : Solver(store),
      id(store.track_ids()),
      sorted_id(store.allocate_bytes(store.count() * sizeof(cl_uint))),
      program(build_on_grid(store, kernels.files, kernels.defines)),
      sort(program, kernels.sort),
      move(program, kernels.move),
      grid_(store, program, sort, watchdog().faults()),
      passes_(grid_.passes()),
      tally_shape_(tally_shape(store)),
      extras_(store.allocate(4 * std::size_t{store.count()})),
      rows_(store.allocate(std::tuple_size_v<Tally> * tally_shape_.groups)),
      tally_(program, "tally"),
      readback_(store.queue()(), rows_(), rows_.getInfo<CL_MEM_SIZE>()) {
  passes_.push_back(item_pass("move", {store, move, store.count(), Effort::heavy}, false));
  set_arguments_from(move, 3, watchdog().faults(), extras_);
  set_arguments(tally_, store.position(), store.velocity(), extras_, rows_, store.count());
}

void GridSolver::configure_grid(const Box& box, double reach, Fineness fineness) {
  grid_.configure(box, reach, store().textbook_search() ? Fineness{1, 1} : fineness);
  grid_.describe_to(move, 1);
}

void GridSolver::enqueue(cl_command_queue queue, const Slice& slice) {
  if (slice.phase + 1 == passes_.size()) before_move(slice.step);
  passes_[slice.phase].enqueue(queue, slice);
}

void GridSolver::take_up(std::string_view /*host_state*/) {
  store().side_queue().enqueueFillBuffer(extras_, cl_uint{0}, 0, extras_.getInfo<CL_MEM_SIZE>());
  store().side_queue().finish();
}

bool GridSolver::rehearse() {
  before_move(0);
  launch(store().side_queue()(), tally_, tally_shape_);
  rehearse_all(passes_, store());
  return false;
}

Readback* GridSolver::measure(cl_command_queue queue) {
  launch(queue, tally_, tally_shape_);
  return &readback_;
}

std::vector<Diagnostic> GridSolver::diagnostics() {
  const auto copy = readback_.latest();
  if (!copy) return {};
  Tally tally{};
  std::size_t index = 0;
  for (const double value : store().real().decode(copy->bytes)) {
    double& total = tally.at(index % tally.size());
    total = index++ % tally.size() < 4 ? total + value : std::max(total, value);
  }
  return describe(tally);
}

Diagnostic GridSolver::neighbours_diagnostic(double sum) const {
  return {.key = "neighbours",
          .label = "Neighbours",
          .help = "How many others a particle feels, on average. The cost of a step follows it.",
          .value = sum / store().count()};
}

SolverKind with_textbook_search(SolverKind kind) {
  kind.make = [make = kind.make](ParticleStore& store, const Scene& scene) {
    store.use_textbook_search();
    return make(store, scene);
  };
  return kind;
}

}  // namespace substep::sim
