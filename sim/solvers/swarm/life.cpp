#include "core/reals.hpp"
#include "core/shared_types.hpp"
#include "solvers/swarm/swarm.hpp"
#include "solvers/swarm/swarm_grid.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::sim {
namespace shared {
#include "swarm/life_constants.cl"
}  // namespace shared

namespace {

constexpr std::size_t attraction_row_length = 8;  // A fill's pattern must be a power of two long.
using Attractions = std::array<std::array<double, attraction_row_length>, most_species>;

char species_letter(std::size_t species) {
  return static_cast<char>('a' + species);
}

struct LifeSettings : Settings {
  std::uint64_t species = whole_number({.key = "life.species",
                                        .help = "How many kinds there are, named from a",
                                        .effect = Effect::live,
                                        .value = 6,
                                        .min = 1,
                                        .max = most_species,
                                        .slider_min = 1,
                                        .slider_max = most_species});
  double strength = number({.key = "life.strength",
                            .help = "Scales every force",
                            .effect = Effect::live,
                            .value = 150.0,
                            .max = 1e6,
                            .slider_max = 400.0});
  double friction = number({.key = "life.friction",
                            .help = "How fast motion dies away",
                            .unit = "1/s",
                            .effect = Effect::live,
                            .value = 12.0,
                            .max = 1e6,
                            .slider_min = 3.0,
                            .slider_max = 40.0});
  double core = number({.key = "life.core",
                        .help = "The share of the reach within which all kinds repel",
                        .effect = Effect::live,
                        .value = 0.42,
                        .min = 0.05,
                        .max = 0.95,
                        .slider_min = 0.2,
                        .slider_max = 0.7});
  Attractions attractions = attraction_table();
  SwarmSettings swarm = group<SwarmSettings>(50.0);

 private:
  [[nodiscard]] Attractions attraction_table() const {
    Attractions table{};
    for (std::size_t one = 0; one < most_species; ++one) {
      for (std::size_t other = 0; other < most_species; ++other) {
        table.at(one).at(other) = number({.key = attraction_key(one, other),
                                          .help = fmt::format("How much species {} is drawn to species {}",
                                                              species_letter(one), species_letter(other)),
                                          .effect = Effect::live,
                                          .value = one == other ? 1.0 : 0.0,
                                          .min = -1.0,
                                          .max = 1.0});
      }
    }
    return table;
  }
};

class Life final : public Solver {
 public:
  explicit Life(SimulationCore& core)
      : core_(core),
        swarm_(core, "swarm/life_constants.cl", "swarm/life.cl", "move_life"),
        attractions_(core.device.allocate_reals(most_species * attraction_row_length)) {
    swarm_.move().set({{"attraction", attractions_}});
  }

  [[nodiscard]] Passes step() override { return swarm_.sort_and(swarm_.move_pass(swarm_.group_size())); }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto life = parameters.as<LifeSettings>();
    const double reach = swarm_.configure(life.swarm, life.species);
    // The pulls of many neighbours partly cancel, so their sum grows with the root of their count.
    swarm_.move().set(
        {{"life", reals(shared::Life{.core = life.core,
                                     .kick = life.strength * reach * at.time_step / std::sqrt(life.swarm.neighbours),
                                     .retention = std::exp(-life.friction * at.time_step),
                                     .crowd = life.swarm.neighbours,
                                     .per_species = 1.0 / std::max(static_cast<double>(life.species) - 1.0, 1.0),
                                     .dt = at.time_step})}});

    // Fills, and not a write, so that nothing here has to outlive the commands.
    for (std::size_t one = 0; one < most_species; ++one) {
      const std::vector<std::byte> row = encode_reals(life.attractions.at(one), core_.device.precision());
      enqueue_fill(at.queue, attractions_, row, one * row.size(), row.size());
    }
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override { return swarm_.tally().enqueue(queue); }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override {
    const std::optional<Tally::Totals> totals = swarm_.tally().latest();
    if (!totals) return {};
    return {mean_neighbours(totals->sums[3] / core_.count()),
            {.key = "most_neighbours",
             .label = "Most neighbours",
             .help = "In the densest clump.",
             .value = totals->maxima[1]}};
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& /*parameters*/) const override {
    return likely_swarm_fault(kind);
  }

  void describe(Appearance& appearance, const Parameters& parameters) const override {
    const auto life = parameters.as<LifeSettings>();
    swarm_.describe(appearance, life.swarm);
    appearance.scales.push_back(
        {.colouring = Colouring::species, .label = "Species", .span = static_cast<double>(life.species)});
  }

 private:
  SimulationCore& core_;
  SwarmGrid swarm_;
  cl_mem attractions_;
};

}  // namespace

std::string attraction_key(std::size_t one, std::size_t other) {
  return fmt::format("attraction.{}{}", species_letter(one), species_letter(other));
}

SolverKind life_solver() {
  SolverKind kind = swarm_kind("life", parameters_of<LifeSettings>());
  kind.make = [](SolverContext& context, const Scene& /*scene*/) { return std::make_unique<Life>(context.core()); };
  return kind;
}

}  // namespace substep::sim
