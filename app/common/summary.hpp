#pragma once

#include <substep/pacer.hpp>
#include <substep/sim/simulation.hpp>

#include <nlohmann/json_fwd.hpp>

namespace substep::app {

using Json = nlohmann::ordered_json;

/// What a run of any kind came to.
struct Outcome {
  std::string scene;
  std::string device;
  std::size_t particles = 0;
  std::size_t cells = 0;  ///< Of the first field, if there is one.
  std::uint64_t steps = 0;
  std::uint64_t overall_steps = 0;  ///< With those before a checkpoint.
  Seconds seconds{};
  double steps_per_second = 0.0;
  double simulated_time = 0.0;
  std::string state_hash;
  std::vector<sim::Diagnostic> diagnostics;
  std::vector<sim::Diagnostic> metrics;
  std::vector<sim::BodyReading> bodies;
  std::vector<std::string> shortcomings;
};

/// What drawing adds to it.
struct DrawnOutcome {
  std::string handoff;
  std::string renderer;
  PacingSettings settings;
  PacingSummary pacing;
  PacerStatus status;
  double host_cpu_share = 0.0;  ///< Of one core.
  std::string quality;
  std::size_t particles_drawn = 0;
};

/// `status` must be that of a Pacer at rest.
[[nodiscard]] Outcome outcome_of(const sim::Simulation& simulation, const DeviceInfo& device,
                                 const PacerStatus& status);

[[nodiscard]] Json to_json(const PacingSummary& pacing);
[[nodiscard]] std::string describe(const Percentiles& times);
[[nodiscard]] std::string describe_speed(double real_time_ratio);

void print_summary(const Outcome& outcome, const std::optional<DrawnOutcome>& drawn, bool as_json);
void print_json(const Json& value);

}  // namespace substep::app
