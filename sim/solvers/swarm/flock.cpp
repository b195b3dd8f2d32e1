#include "base/bytes.hpp"
#include "core/shared_types.hpp"
#include "scene/common_settings.hpp"
#include "solvers/swarm/swarm.hpp"
#include "solvers/swarm/swarm_grid.hpp"

#include <cmath>

namespace substep::sim {
namespace shared {
#include "swarm/flock_constants.cl"
}  // namespace shared

namespace {

ParameterSpec turning_rate(const char* key, const char* help, double value, double slider_max) {
  return {.key = key,
          .help = help,
          .unit = "1/s",
          .effect = Effect::live,
          .value = value,
          .max = 1e6,
          .slider_max = slider_max};
}

struct FlockSettings : Settings {
  double alignment =
      number(turning_rate("flock.alignment", "How fast each turns to its neighbours' heading", 8.0, 20.0));
  double cohesion = number(turning_rate("flock.cohesion", "How fast each turns towards its neighbours", 4.0, 20.0));
  double separation =
      number(turning_rate("flock.separation", "How fast each turns from those that are too near", 4.0, 20.0));
  double noise = number(
      turning_rate("flock.noise", "How fast headings diffuse. Order is lost near a third of the alignment", 0.2, 6.0));
  double pace = number({.key = "flock.pace",
                        .help = "The speed of flight",
                        .unit = "reaches/s",
                        .effect = Effect::live,
                        .value = 4.0,
                        .min = 1e-3,
                        .max = 1e6,
                        .slider_min = 1.0,
                        .slider_max = 10.0});
  SwarmSettings swarm = group<SwarmSettings>(24.0);
};

class Flock final : public Solver {
 public:
  Flock(SimulationCore& core, const Parameters& parameters)
      : count_(core.count()),
        seed_(parameters.as<RunSettings>().seed),
        swarm_(core, "swarm/flock_constants.cl", "swarm/flock.cl", "move_flock") {}

  [[nodiscard]] Passes step() override {
    const auto reseed = [this](cl_command_queue /*queue*/, const Slice& slice) {
      swarm_.move().set({{"seed", cl_ulong{checksum(bytes_of(std::array{seed_, slice.step}))}}});
    };
    return swarm_.sort_and(before_each_launch(reseed, swarm_.move_pass()));
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto flock = parameters.as<FlockSettings>();
    const double reach = swarm_.configure(flock.swarm, 1);
    const double dt = at.time_step;
    swarm_.move().set(
        {{"flock", reals(shared::Flock{.alignment = flock.alignment * dt,
                                       .cohesion = flock.cohesion * dt,
                                       .separation = flock.separation * dt,
                                       .noise = std::sqrt(6.0 * (flock.noise * dt)),  // A random walk's step.
                                       .speed = flock.pace * reach,
                                       .dt = dt})}});
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override { return swarm_.tally().enqueue(queue); }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override {
    const std::optional<Tally::Totals> totals = swarm_.tally().latest();
    if (!totals) return {};
    const auto [x, y, z, neighbours] = totals->sums;
    return {{.key = "order",
             .label = "Order",
             .help = "The length of the mean heading: 100% when all fly one way.",
             .value = std::hypot(x, y, z) / count_,
             .relative = true},
            mean_neighbours(neighbours / count_)};
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& /*parameters*/) const override {
    return likely_swarm_fault(kind);
  }

  void describe(Appearance& appearance, const Parameters& parameters) const override {
    swarm_.describe(appearance, parameters.as<FlockSettings>().swarm);
  }

 private:
  cl_uint count_;
  std::uint64_t seed_;
  SwarmGrid swarm_;
};

}  // namespace

SolverKind flock_solver() {
  SolverKind kind = swarm_kind("flock", parameters_of<FlockSettings>());
  kind.make = [](SolverContext& context, const Scene& scene) {
    return std::make_unique<Flock>(context.core(), scene.parameters);
  };
  return kind;
}

}  // namespace substep::sim
