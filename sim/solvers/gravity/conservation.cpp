#include "solvers/gravity/conservation.hpp"

#include "core/reals.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr const char* kept_baseline = "energy baseline";
constexpr std::size_t row_length = 8;
// The device adds up to each row in single precision, and the host adds the rows in double. More rows lose fewer
// digits.
constexpr cl_uint most_total_rows = 1024;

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

Conservation::Conservation(SimulationCore& core)
    : device_(core.device),
      rows_(std::min(core.count(), most_total_rows)),
      mass_unit_(core.placement().largest_mass > 0.0 ? core.placement().largest_mass : 1.0),
      samples_(core.device.allocate_reals(4 * std::size_t{core.count()})),
      kept_(core.store.add_array({.spec = ArraySpec{.name = kept_baseline},
                                  .bytes = baseline_bytes() + terms(0).size(),
                                  .keeping = ParticleStore::Keeping::unhashed})),
      totals_(core.device.allocate_reals(2 * row_length * rows_)),
      sum_(core.device.build({"gravity/totals.cl"})
               .kernel("sum_totals", {{"position", core.store.position()},
                                      {"samples", samples_},
                                      {"totals", totals_},
                                      {"count", core.count()},
                                      {"rows", cl_uint{0}},
                                      {"per_mass", 1.0 / mass_unit_}})),
      readback_(core.device.make_readback(totals_)) {
  enqueue_sum(core.device.setup_queue(), 0);  // Some drivers compile a kernel at its first launch.
  sum_.set({{"rows", rows_}});
}

std::size_t Conservation::baseline_bytes() const {
  return row_length * rows_ * device_.real_bytes();
}

// The 1 tells them from the zeros of a state that has no baseline yet.
std::vector<std::byte> Conservation::terms(std::uint64_t phase) const {
  return encode_reals(std::array{static_cast<double>(phase), constant_.load(), softening_, 1.0}, device_.precision());
}

std::optional<std::uint64_t> Conservation::restart(const NewtonSettings& newton, const StepBoundary& at) {
  constant_ = newton.constant;
  softening_ = newton.softening;
  enqueue_zeros(at.queue, totals_);
  if (at.resumed != nullptr && at.resumed->arrays.contains(kept_baseline)) {
    const auto kept = std::as_bytes(std::span(at.resumed->arrays.at(kept_baseline)));
    if (kept.size() == baseline_bytes() + terms(0).size()) {
      const auto stated = kept.subspan(baseline_bytes());
      const double phase = decode_reals(stated, device_.precision()).front();
      if (phase >= 0.0 && phase < 0x1p24 && std::ranges::equal(stated, terms(static_cast<std::uint64_t>(phase)))) {
        enqueue_copy(at.queue, kept_, totals_, baseline_bytes());
        return static_cast<std::uint64_t>(phase);
      }
    }
  }
  enqueue_zeros(at.queue, kept_);
  return std::nullopt;
}

void Conservation::enqueue_baseline(cl_command_queue queue, std::uint64_t phase) const {
  enqueue_sum(queue, 0);
  enqueue_copy(queue, totals_, kept_, baseline_bytes());
  const std::vector<std::byte> stated = terms(phase);
  enqueue_fill(queue, kept_, stated, baseline_bytes(), stated.size());
}

void Conservation::enqueue_sum(cl_command_queue queue, cl_uint first_row) const {
  sum_.set({{"first_row", first_row}});
  sum_.launch(queue, device_.covering(rows_));
}

std::vector<Diagnostic> Conservation::diagnostics() const {
  const auto copy = readback_->latest();
  if (!copy) return {};
  const std::vector<double> values = decode_reals(copy->bytes, device_.precision());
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
       .help = "The change in total momentum, relative to the sum of the bodies' own. When every pair is summed, only "
               "rounding causes any.",
       .value = relative(glm::distance(now.momentum, first.momentum), std::max(first.motion, now.motion)),
       .relative = true},
  };
}

}  // namespace substep::sim
