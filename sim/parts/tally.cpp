#include "parts/tally.hpp"

#include "core/reals.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

constexpr std::size_t tally_row_length = 8;
constexpr std::size_t most_tally_rows =
    256;  // Enough groups to fill a GPU, and few enough to read back in every frame.

WorkGroups tally_groups(const SimulationCore& core) {
  if (core.device.is_cpu()) return {.count = 1, .size = 1};
  const WorkGroups whole = core.device.covering(core.count());
  return {.count = std::min(whole.count, most_tally_rows), .size = whole.size};
}

}  // namespace

std::string Tally::options(const SimulationCore& core) {
  return fmt::format("-DTALLY_GROUP={}", tally_groups(core).size);
}

Tally::Tally(SimulationCore& core, const Program& program, cl_mem extras)
    : precision_(core.device.precision()),
      groups_(tally_groups(core)),
      extras_(extras != nullptr ? extras : core.store.add_derived(reals_per_particle)),
      rows_(core.device.allocate_reals(tally_row_length * groups_.count)),
      kernel_(program.kernel("tally", {{"position", core.store.position()},
                                       {"velocity", core.store.velocity()},
                                       {"extras", extras_},
                                       {"rows", rows_},
                                       {"count", cl_uint{0}}})),
      readback_(core.device.make_readback(rows_)) {
  kernel_.launch(core.device.setup_queue(), groups_);  // Some drivers compile a kernel at its first launch.
  kernel_.set({{"count", core.count()}});
}

Readback* Tally::enqueue(cl_command_queue queue) const {
  kernel_.launch(queue, groups_);
  return readback_.get();
}

std::optional<Tally::Totals> Tally::latest() const {
  const auto copy = readback_->latest();
  if (!copy) return std::nullopt;
  const std::vector<double> values = decode_reals(copy->bytes, precision_);
  Totals totals;
  for (std::size_t row = 0; row < values.size(); row += tally_row_length) {
    for (std::size_t index = 0; index < totals.sums.size(); ++index) {
      totals.sums.at(index) += values[row + index];
      totals.maxima.at(index) = std::max(totals.maxima.at(index), values[row + totals.sums.size() + index]);
    }
  }
  return totals;
}

Diagnostic mean_neighbours(double value) {
  return {.key = "neighbours",
          .label = "Neighbours",
          .help = "How many others a particle feels, on average. The cost of a step follows it.",
          .value = value};
}

Diagnostic kinetic_energy(double joules) {
  return {
      .key = "kinetic_energy", .label = "Kinetic energy", .help = "Of motion in a line, in joules.", .value = joules};
}

Diagnostic top_speed(double metres_per_second) {
  return {
      .key = "top_speed", .label = "Top speed", .help = "Of the fastest particle, in m/s.", .value = metres_per_second};
}

}  // namespace substep::sim
