#include "common/saving.hpp"

#include "base/text.hpp"
#include "io/checkpoint.hpp"
#include "io/particle_file.hpp"

#include <fmt/format.h>

namespace substep::app {

Write stage_save(const sim::Simulation& simulation, std::uint64_t step, const std::string& path) {
  if (!sim::named_as_checkpoint(path)) {
    return [path, particles = simulation.particles(step), columns = simulation.columns()] {
      sim::save_particles(path, particles, columns);
      return "saved the particles to " + path;
    };
  }
  if (const std::optional<std::string> fault = simulation.check(step)) {
    return [message = fmt::format("{} was not written, since {}", path, *fault)]() -> std::string {
      throw Error(message);
    };
  }
  return [path, scene = simulation.scene(), state = simulation.state(step)] {
    sim::save_checkpoint(path, scene, state);
    return fmt::format("saved a checkpoint of step {} to {}", with_commas(state.clock.first_step), path);
  };
}

SaveSeries::SaveSeries(const SceneOptions& options) : path_(options.save.value_or("")), every_(options.save_every) {}

std::optional<std::uint64_t> SaveSeries::next_stop(const sim::Simulation& simulation) const {
  if (!every_) return std::nullopt;
  // A series of particle files opens with the start. A checkpoint of that would only replace a better one.
  const std::uint64_t first = simulation.overall_step(0);
  const std::uint64_t earliest = std::max(saved_ ? *saved_ + 1 : 0, first + (sim::named_as_checkpoint(path_) ? 1 : 0));
  return sim::divide_up(earliest, *every_) * *every_ - first;
}

Write SaveSeries::stage(const sim::Simulation& simulation, std::uint64_t step) {
  saved_ = simulation.overall_step(step);
  std::filesystem::path path = path_;
  if (!sim::named_as_checkpoint(path)) {
    path.replace_filename(fmt::format("{}-{:08}{}", path_.stem().string(), *saved_, path_.extension().string()));
  }
  return stage_save(simulation, step, path.string());
}

}  // namespace substep::app
