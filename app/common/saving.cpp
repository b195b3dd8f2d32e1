#include "common/saving.hpp"

#include "base/text.hpp"
#include "core/arithmetic.hpp"
#include "io/checkpoint.hpp"

#include <fmt/format.h>

namespace substep::app {

Write stage_save(const sim::Simulation& simulation, const std::string& path) {
  const std::string done = sim::named_as_checkpoint(path)
                               ? fmt::format("saved a checkpoint of step {} to {}",
                                             with_commas(simulation.overall_step(simulation.step())), path)
                               : "saved the particles to " + path;
  return [write = simulation.prepare_save(path), done] {
    write();
    return done;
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

Write SaveSeries::stage(const sim::Simulation& simulation) {
  saved_ = simulation.overall_step(simulation.step());
  std::filesystem::path path = path_;
  if (!sim::named_as_checkpoint(path)) {
    path.replace_filename(fmt::format("{}-{:08}{}", path_.stem().string(), *saved_, path_.extension().string()));
  }
  return stage_save(simulation, path.string());
}

}  // namespace substep::app
