#include "grid/neighbour_grid.hpp"

#include <glm/common.hpp>

#include <numbers>

namespace substep::sim {
namespace {

// Short of cells, it gives up its fine columns first.
glm::dvec3 choose_cells(const Box& box, double reach, Fineness fineness, std::size_t most) {
  for (;;) {
    const glm::dvec3 wanted = box.size() / reach * glm::dvec3(fineness.columns, fineness.rows, fineness.rows);
    const glm::dvec3 cells = glm::clamp(glm::floor(wanted * 0.995), glm::dvec3(1.0), {4096.0, 1024.0, 1024.0});
    if (cells.x * cells.y * cells.z <= static_cast<double>(most)) return cells;
    if (fineness.columns <= fineness.rows) fineness.rows *= 0.95;
    fineness.columns *= 0.95;
  }
}

}  // namespace

NeighbourGrid::NeighbourGrid(const ParticleStore& store, const cl::Program& program, cl::Kernel mover,
                             const cl::Buffer& faults)
    : store_(store),
      most_cells_(std::max<std::size_t>(4 * store.padded_count(), 16'384)),
      counts_(store.allocate_bytes((most_cells_ + 4) * sizeof(cl_uint))),
      starts_(store.allocate_bytes((most_cells_ + 4) * sizeof(cl_uint))),
      bins_(store.allocate_bytes(store.count() * sizeof(cl_uint2))),
      members_(store.allocate_bytes(store.count() * sizeof(cl_uint))),
      count_(program, "count_cells"),
      fill_(program, "fill_cells"),
      mover_(std::move(mover)),
      scan_(store, counts_, starts_) {
  set_arguments_from(count_, 2, store.position(), store.buffer_or_null("id"), counts_, bins_, faults);
  set_arguments_from(fill_, 1, bins_, starts_, members_);
  set_arguments_from(mover_, 2, bins_, starts_, members_, faults);
}

double NeighbourGrid::longest_periodic_reach(const Box& box) {
  return std::min({box.size().x, box.size().y, box.size().z}) / 2.1;
}

double NeighbourGrid::reach_holding(double neighbours, const Box& box, std::size_t count) {
  const double ball = neighbours * box.volume() / static_cast<double>(count);
  return std::min(std::cbrt(ball * 0.75 / std::numbers::pi), longest_periodic_reach(box));
}

void NeighbourGrid::configure(const Box& box, double reach, Fineness fineness) {
  const glm::dvec3 cells = choose_cells(box, reach, fineness, most_cells_);
  const glm::dvec3 low = box.low - store_.placement().origin;
  const glm::dvec3 size = box.size();
  const glm::dvec3 per_cell = cells / size;
  cells_ = static_cast<std::size_t>(cells.x * cells.y * cells.z);
  // clang-format off
  description_ = {low.x,      low.y,      low.z,      reach,
                  per_cell.x, per_cell.y, per_cell.z, 0.0,
                  size.x,     size.y,     size.z,     1.0 / (per_cell.y * reach),
                  cells.x,    cells.y,    cells.z,    1.0 / (per_cell.z * reach)};
  // clang-format on
  store_.real().set_argument(count_, 1, description_);
  store_.real().set_argument(mover_, 1, description_);
}

void NeighbourGrid::describe_to(cl::Kernel& kernel, cl_uint index) const {
  store_.real().set_argument(kernel, index, description_);
  kernel.setArg(index + 1, starts_);
}

Passes NeighbourGrid::passes() {
  const auto zero_counts = [this](cl_command_queue queue) {
    retained<cl::CommandQueue>(queue).enqueueFillBuffer(counts_, cl_uint{0}, 0, (most_cells_ + 4) * sizeof(cl_uint));
  };
  Pass count = item_pass("count cells", {store_, count_, store_.count(), Effort::light});
  count.enqueue = [this, zero_counts, launch_slice = count.enqueue](cl_command_queue queue, const Slice& slice) {
    if (slice.first_tile == 0 && std::exchange(counted_, true)) zero_counts(queue);  // After a dropped step.
    count_.setArg(2, store_.position());
    launch_slice(queue, slice);
  };
  const auto scan = [this](cl_command_queue queue, const Slice& slice) {
    scan_.enqueue(queue, cells_ + 1, slice.sampler);
    counted_ = false;
  };
  const auto rehearse_scan = [zero_counts, scan](cl_command_queue queue) {
    zero_counts(queue);
    scan(queue, {});
  };
  const Phase scanning{.name = "scan counts", .scratch_only = true};
  return {count,
          {scanning, scan, rehearse_scan},
          item_pass("fill cells", {store_, fill_, store_.count(), Effort::light}),
          item_pass("sort", {store_, mover_, store_.count(), Effort::light})};
}

}  // namespace substep::sim
