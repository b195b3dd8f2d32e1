#include "gravity/conservation.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::size_t row_length = 8;

struct Totals {
  glm::dvec3 momentum{};
  double kinetic = 0.0;
  double potential = 0.0;
  double motion = 0.0;  ///< The sum of the sizes of the bodies' momenta.
  bool present = false;
};

Totals add_rows(std::span<const double> rows, double constant) {
  Totals totals;
  for (; !rows.empty(); rows = rows.subspan(row_length)) {
    totals.momentum += glm::dvec3(rows[0], rows[1], rows[2]);
    totals.kinetic += rows[3];
    totals.potential -= constant * rows[4];
    totals.motion += rows[5];
    totals.present = rows[7] != 0.0;
  }
  return totals;
}

double relative(double change, double scale) {
  return change == 0.0 ? 0.0 : change / scale;
}

}  // namespace

Conservation::Conservation(const ParticleStore& store)
    : store_(store),
      rows_(std::min(store.count(), 1024U)),
      mass_unit_(store.placement().largest_mass > 0.0 ? store.placement().largest_mass : 1.0),
      samples_(store.allocate(4 * std::size_t{store.count()})),
      totals_(store.allocate(2 * row_length * rows_)),
      sum_(store.build({"gravity/totals.cl"}), "sum_totals"),
      readback_(store.queue()(), totals_(), totals_.getInfo<CL_MEM_SIZE>()) {
  set_arguments(sum_, store.position(), samples_, totals_, store.count(), rows_);
  store.real().set_argument(sum_, 5, {1.0 / mass_unit_});
}

void Conservation::restart(double gravitational_constant) {
  constant_ = gravitational_constant;
  store_.queue().enqueueFillBuffer(totals_, cl_uint{0}, 0, totals_.getInfo<CL_MEM_SIZE>());
}

void Conservation::rehearse() {
  sum_.setArg(4, cl_uint{0});
  enqueue_sum(0);
  sum_.setArg(4, rows_);
}

void Conservation::enqueue_sum(cl_uint first_row) {
  sum_.setArg(6, first_row);
  launch(store_.queue()(), sum_, store_.covering(rows_));
}

std::vector<Diagnostic> Conservation::diagnostics() {
  const auto copy = readback_.latest();
  if (!copy) return {};
  const std::vector<double> values = store_.real().decode(copy->bytes);
  const Totals first = add_rows(std::span(values).first(values.size() / 2), constant_);
  const Totals now = add_rows(std::span(values).last(values.size() / 2), constant_);
  if (!first.present || !now.present) return {};

  const double initial = first.kinetic + first.potential;
  const double energy = now.kinetic + now.potential;
  return {
      {.key = "energy",
       .label = "Energy",
       .help = "Kinetic plus potential energy, in the scene's units.",
       .value = energy * mass_unit_},
      {.key = "energy_drift",
       .label = "Energy drift",
       .help = "The change in energy since the start or the last change of a parameter, relative to the energy then. "
               "A smaller time step or more softening lowers it.",
       .value = relative(energy - initial, initial != 0.0 ? std::abs(initial) : now.kinetic),
       .relative = true},
      {.key = "momentum_drift",
       .label = "Momentum drift",
       .help = "The change in total momentum, relative to the sum of the bodies' own. Only rounding causes any.",
       .value = relative(glm::distance(now.momentum, first.momentum), std::max(first.motion, now.motion)),
       .relative = true},
  };
}

}  // namespace substep::sim
