#include "simulation/default_count.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "compute/cache.hpp"
#include "scene/common_settings.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

// A scene that runs flat out and leaves `speed` alone may be in any units, so 1 a second means nothing for it.
std::optional<double> stated_speed(const Parameters& parameters) {
  const auto run = parameters.as<RunSettings>();
  return run.pacing == Pacing::realtime || run.speed != 1.0 ? std::optional(run.speed) : std::nullopt;
}

// The speed is among the search's own terms.
bool bears_on_cost(const ParameterSpec& spec) {
  return spec.effect != Effect::redraw && spec.key != "particles.seed";
}

/// Names a scene in the cache.
struct SceneKeys {
  std::string similar;  ///< Shared by the scene's variants that differ only in numbers and in the text of a kernel.
  std::string exact;
};

SceneKeys keys_of(const Scene& scene, const CountSearch& search) {
  std::string choices = fmt::format("{} {}", scene.solver, scene.source);
  std::string details;
  for (const ParameterSpec& spec : scene.parameters.all()) {
    if (bears_on_cost(spec)) (spec.is_choice() ? choices : details) += fmt::format(" {}={}", spec.key, spec.value);
  }
  if (const std::optional<UserKernel>& kernel = scene.kernel) {
    details += fmt::format("\n{}\n{}\n{}", join(kernel->start), join(kernel->steps), kernel->source);
    for (const ArraySpec& array : kernel->arrays) details += fmt::format(" {}={}", array.name, array.type.name());
    details += join(kernel->force);
    for (const FieldSpec& field : kernel->fields)
      details += fmt::format(" {}={}", field.type.name(), field.size.cells());
  }
  const std::string shared = fmt::format("{}, {}", choices, search.terms());
  return {.similar = fmt::format("first count of {}: {}", scene.name, shared),
          .exact = fmt::format("count of {}, settings {:016x}", shared, checksum(details))};
}

std::optional<CountTrial> read_trial(const KeptMeasurement& kept, const CountSearch& search) {
  const std::optional<std::vector<double>> numbers = kept.read(3);
  if (!numbers || !search.allows(numbers->at(0))) return std::nullopt;
  return CountTrial{
      .count = static_cast<std::size_t>(numbers->at(0)), .step = Seconds(numbers->at(1)), .time_step = numbers->at(2)};
}

std::vector<double> numbers_of(const CountTrial& trial) {
  return {static_cast<double>(trial.count), trial.step.count(), trial.time_step};
}

}  // namespace

DefaultCount find_default_count(const Scene& scene, const DeviceInfo& device, std::size_t limit, const RunTrial& run) {
  const std::optional<double> speed = stated_speed(scene.parameters);
  const CountSearch search(find_solver(scene.solver).count_rule(scene), device.kind, speed, limit);
  const auto result_of = [&](const CountTrial& trial) {
    DefaultCount result{.count = trial.count};
    if (const std::optional<double> played = search.short_speed(trial)) {
      result.shortfall = fmt::format(
          "this device cannot hold the scene's speed of {:g}, even with {} particles: "
          "expect about {:.2g}",
          speed.value_or(0.0), with_commas(trial.count), *played);
    }
    return result;
  };
  const SceneKeys keys = keys_of(scene, search);
  const KeptMeasurement exact(device, keys.exact);
  if (const std::optional<CountTrial> kept = read_trial(exact, search)) return result_of(*kept);

  const KeptMeasurement first(device, keys.similar);
  const std::optional<CountTrial> similar = read_trial(first, search);
  const CountTrial trial = search.find(run, similar);
  // Of two runs that measured at once, the one that ends later takes the other's count.
  if (const std::optional<CountTrial> kept = read_trial(exact, search)) return result_of(*kept);

  // A disturbed result is kept too. It errs towards too few, and a count that changed would change the state's hash.
  DefaultCount result = result_of(trial);
  if (!similar) first.write(numbers_of(trial));
  if (!exact.write(numbers_of(trial))) {
    result.caveat = fmt::format("the count was measured, and {}, so it may differ next time; --particles {} fixes it",
                                exact.path().empty() ? "the cache is off" : "the cache cannot be written", trial.count);
  } else if (trial.disturbed) {
    result.caveat = fmt::format(
        "the device was busy while the count was measured, so it may hold more than {}; "
        "delete {} to measure again",
        with_commas(trial.count), exact.path().parent_path().string());
  }
  return result;
}

}  // namespace substep::sim
