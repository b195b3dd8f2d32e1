#include "common/saving.hpp"

#include "base/text.hpp"
#include "core/arithmetic.hpp"
#include "io/checkpoint.hpp"
#include "io/field_file.hpp"
#include "io/saved_columns.hpp"
#include "io/table_text.hpp"
#include "io/vtk.hpp"
#include "simulation/save_formats.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

std::string describe_save(const sim::Simulation& simulation, const std::string& path) {
  if (sim::named_as_checkpoint(path)) {
    return fmt::format("saved a checkpoint of step {} to {}", with_commas(simulation.overall_step(simulation.step())),
                       path);
  }
  return fmt::format("saved the {} to {}", sim::saves_field(simulation.scene(), path) ? "field" : "particles", path);
}

}  // namespace

std::vector<std::string> losses_in_save(const sim::Scene& scene, const std::string& path) {
  if (sim::named_as_field_file(path) && scene.fields().empty()) {
    return {fmt::format("this scene has no fields, so {} will hold its particles, as CSV", path)};
  }
  if (!scene.carried || sim::named_as_checkpoint(path) || sim::saves_field(scene, path)) return {};
  return sim::losses_on_saving(path, *scene.carried);
}

Write stage_save(const sim::Simulation& simulation, const std::string& path) {
  return [write = simulation.prepare_save(path), done = describe_save(simulation, path)]() -> std::string {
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

std::filesystem::path SaveSeries::path_at(std::uint64_t step) const {
  if (sim::named_as_checkpoint(path_)) return path_;
  return path_.parent_path() / fmt::format("{}-{:08}{}", path_.stem().string(), step, path_.extension().string());
}

bool SaveSeries::could_write(const std::filesystem::path& file) const {
  const std::string stem = file.stem().string();
  const std::optional<std::uint64_t> step = sim::lone_count(stem.substr(stem.rfind('-') + 1));
  std::error_code ignored;
  return every_ && step && *step % *every_ == 0 && !sim::named_as_checkpoint(path_) &&
         std::filesystem::equivalent(path_at(*step), file, ignored);
}

Write SaveSeries::stage(const sim::Simulation& simulation) {
  const bool fresh = !saved_ && !simulation.scene().resumed;
  saved_ = simulation.overall_step(simulation.step());
  const std::filesystem::path file = path_at(*saved_);
  Write write = stage_save(simulation, file.string());
  if (!sim::named_as_vtp(path_)) return write;
  return [write = std::move(write), index = std::filesystem::path(path_).replace_extension(".pvd"), file,
          time = simulation.time(), fresh] {
    std::string done = write();
    sim::add_to_pvd(index, file, time, fresh);
    return done;
  };
}

}  // namespace substep::app
