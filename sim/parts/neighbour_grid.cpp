#include "parts/neighbour_grid.hpp"

#include "core/shared_types.hpp"

#include <glm/common.hpp>

#include <numbers>
#include <utility>

namespace substep::sim {
namespace shared {
#include "grid/layout.cl"
}  // namespace shared

namespace {

constexpr std::size_t fewest_cells = 16'384;  // So that a few particles in a large box are still told apart.
constexpr std::size_t spare_cells = 4;        // The scan ends one past the last cell, and works in fours.
constexpr std::size_t spare_codes = 16;       // The sieve reads a batch of them, which may run past the last.
// Cells are this much larger than asked, so that rounding never makes a search take in one more row.
constexpr double cell_count_margin = 0.995;
// Beyond these, a float cannot place a particle within SUBSTEP_MARGIN of a cell.
constexpr double most_columns = 4096.0;
constexpr double most_rows = 1024.0;

// Short of cells, it gives up its fine columns first.
glm::dvec3 choose_cells(const Box& box, double reach, Fineness fineness, std::size_t most) {
  for (;;) {
    const glm::dvec3 wanted = box.size() / reach * glm::dvec3(fineness.columns, fineness.rows, fineness.rows);
    const glm::dvec3 cells =
        glm::clamp(glm::floor(wanted * cell_count_margin), glm::dvec3(1.0), {most_columns, most_rows, most_rows});
    if (cells.x * cells.y * cells.z <= static_cast<double>(most)) return cells;
    if (fineness.columns <= fineness.rows) fineness.rows *= 0.95;
    fineness.columns *= 0.95;
  }
}

}  // namespace

Program NeighbourGrid::build_with(const SimulationCore& core, const KernelFiles& files, const std::string& options) {
  KernelFiles all{"common/roots.cl", "common/bits.cl", "common/faults.cl", "grid/layout.cl",
                  "grid/cells.cl",   "grid/build.cl",  "grid/sieve.cl"};
  if (core.textbook_search) all.emplace_back("grid/textbook.cl");
  all.insert(all.end(), files.begin(), files.end());
  return core.device.build(all, options);
}

// At half of a side, a particle would meet another both directly and across the box. The rest is a margin for rounding.
double NeighbourGrid::longest_periodic_reach(const Box& box) {
  return std::min({box.size().x, box.size().y, box.size().z}) / 2.1;
}

double NeighbourGrid::reach_holding(double neighbours, const Box& box, std::size_t count) {
  const double ball = neighbours * box.volume() / static_cast<double>(count);
  return std::min(std::cbrt(ball * 0.75 / std::numbers::pi), longest_periodic_reach(box));
}

NeighbourGrid::NeighbourGrid(SimulationCore& core, const Program& program)
    : core_(core),
      most_cells_(std::max(cells_per_particle * core.store.padded_count(), fewest_cells)),
      counts_(core.device.allocate_bytes((most_cells_ + spare_cells) * sizeof(cl_uint))),
      starts_(core.device.allocate_bytes((most_cells_ + spare_cells) * sizeof(cl_uint))),
      bins_(core.device.allocate_bytes(core.count() * sizeof(cl_uint2))),
      members_(core.device.allocate_bytes(core.count() * sizeof(cl_uint))),
      codes_(core.device.allocate_bytes((core.count() + spare_codes) * sizeof(cl_uint))),
      count_(program.kernel("count_cells", {{"id", core.store.buffer_or_null("id")},
                                            {"counts", counts_},
                                            {"bins", bins_},
                                            {"faults", core.watchdog.faults()}})),
      fill_(program.kernel("fill_cells", {{"bins", bins_}, {"starts", starts_}, {"members", members_}})),
      scan_(core.device, counts_, starts_) {}

void NeighbourGrid::configure(const Box& box, double reach, Fineness fineness) {
  const glm::dvec3 cells = choose_cells(box, reach, core_.textbook_search ? Fineness{1, 1} : fineness, most_cells_);
  const glm::dvec3 per_cell = cells / box.size();
  cells_ = static_cast<std::size_t>(cells.x * cells.y * cells.z);
  layout_ = reals(shared::SubstepGrid{.low = box.low - core_.placement().origin,
                                      .size = box.size(),
                                      .cells = cells,
                                      .per_cell = per_cell,
                                      .cell_in_reaches = 1.0 / (per_cell * reach),
                                      .reach = reach});
  count_.set({{"grid", layout_}});
}

void NeighbourGrid::bind_sort(const Kernel& kernel) const {
  bind_search(kernel);
  kernel.set({{"bins", bins_}, {"members", members_}, {"faults", core_.watchdog.faults()}});
}

void NeighbourGrid::bind_search(const Kernel& kernel, const std::string& prefix) const {
  kernel.set({{prefix + "grid", layout_}, {prefix + "starts", starts_}});
  if (prefix.empty() && kernel.takes("codes")) kernel.set({{"codes", codes_}});
}

Pass NeighbourGrid::count_pass() {
  const auto prepare = [this](cl_command_queue queue, const Slice& slice) {
    // The scan leaves zeros, but a step that was dropped never got to it.
    if (slice.first_tile == 0 && !std::exchange(counts_are_zeros_, false)) enqueue_zeros(queue, counts_);
    count_.set({{"position", core_.store.position()}});  // A user's kernel may have exchanged the array.
  };
  return before_each_launch(prepare, core_.particle_pass("count cells", count_, Writes::scratch));
}

Pass NeighbourGrid::scan_pass() {
  const auto scan = [this](cl_command_queue queue, const Slice& slice) {
    scan_.enqueue(queue, cells_ + 1, slice.sampler);
    counts_are_zeros_ = true;
  };
  return {.phase = {.name = "scan counts", .scratch_only = true},
          .enqueue = scan,
          .warm_up = [scan](cl_command_queue queue) { scan(queue, {}); }};
}

SolverKind with_textbook_search(SolverKind kind) {
  kind.make = [make = kind.make](SolverContext& context, const Scene& scene) {
    context.core().textbook_search = true;
    return make(context, scene);
  };
  return kind;
}

}  // namespace substep::sim
