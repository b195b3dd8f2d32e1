#include "run/loader.hpp"

#include "base/text.hpp"
#include "common/kernel_crash.hpp"
#include "io/checkpoint.hpp"
#include "io/mesh_file.hpp"
#include "simulation/reload.hpp"
#include "simulation/tank_tables.hpp"

#include <algorithm>
#include <utility>

namespace substep::app {
namespace {

bool names_a_scene(const std::string& name_or_path) {
  const std::vector<std::string> names = sim::built_in_scenes();
  std::error_code ignored;
  return std::count(names.begin(), names.end(), name_or_path) > 0 || lower(name_or_path).ends_with(".toml") ||
         std::filesystem::is_directory(name_or_path, ignored);
}

}  // namespace

void Loader::start(std::function<sim::Scene(Job&)> read) {
  if (busy()) return;
  job_ = worker_.run([this, compute = compute_, read = std::move(read)] {
    Job job;
    try {
      const sim::Scene scene = read(job);
      explain_crashes_in(scene);
      job.result.simulation = std::make_unique<sim::Simulation>(compute, scene, [this] { measuring_ = true; });
    } catch (const std::bad_alloc&) {
      job.result.error = "the host is out of memory";
    } catch (const std::exception& error) {
      job.result.error = error.what();
    }
    return job;
  });
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser does not see std::function free its captures.
void Loader::open(const std::string& name_or_path, const sim::Scene& running) {
  start([name_or_path, running](Job& job) {
    sim::Scene scene = running;
    if (names_a_scene(name_or_path)) {
      scene = job.watch.emplace(SceneWatch::start(name_or_path)).scene();
      sim::load_listing(scene);
    } else if (sim::is_checkpoint(name_or_path)) {
      job.watch.emplace();
      scene = sim::load_checkpoint(name_or_path);
    } else if (sim::is_mesh_file(name_or_path) &&
               (sim::find_solver(scene.solver).takes_obstacles || !lower(name_or_path).ends_with(".ply"))) {
      job.result.begun_from = running.parameters;
      scene.reading = sim::add_mesh_obstacle(scene, name_or_path);
    } else {
      job.result.begun_from = running.parameters;
      sim::use_particle_file(scene, name_or_path, "");
    }
    return scene;
  });
}

void Loader::restart(const sim::Scene& running, std::size_t count) {
  start([scene = running, count](Job& job) mutable {
    job.result.begun_from = scene.parameters;
    scene.parameters.set("particles.count", static_cast<double>(count));
    return scene;
  });
}

void Loader::rebuild(const sim::Scene& running, std::size_t count, const std::string& key, const std::string& word) {
  start([scene = running, count, key, word](Job& job) mutable {
    job.result.begun_from = scene.parameters;
    scene.parameters.set(key, word);
    // What `auto` comes to depends on the solver, and a saved scene should have this count too.
    if (!scene.given_count()) scene.parameters.set("particles.count", static_cast<double>(count));
    job.result.keeps_state = true;
    job.result.change = key + " " + word;
    return scene;
  });
}

void Loader::follow_edits(const sim::Scene& running) {
  if (busy() || !watch_.edited()) return;
  start([before = watch_.scene(), running](Job& job) {
    job.result.edit = true;
    job.result.begun_from = running.parameters;
    const SceneWatch& after = job.watch.emplace(SceneWatch::start(before.files.front().string()));
    sim::Reload reload = sim::apply_edit(running, before, after.scene());
    job.result.keeps_state = reload.keeps_state;
    return std::move(reload.scene);
  });
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

bool Loader::should_pause(bool paused) {
  if (!measuring_) return !std::exchange(paused_to_measure_, false) && paused;
  paused_to_measure_ = paused_to_measure_ || !paused;
  return true;
}

std::optional<Loader::Result> Loader::take() {
  if (!busy() || job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
  Job job = job_.get();
  measuring_ = false;
  if (job.watch && job.result.simulation) {
    watch_ = std::move(*job.watch);
  } else if (job.watch && job.result.edit) {
    watch_.add(job.watch->scene().files);  // The mistake may be in a file that the running scene does not use.
  }
  return std::move(job.result);
}

void Loader::retire(std::unique_ptr<sim::Simulation> simulation) {
  worker_.run([last = std::move(simulation)]() mutable { last.reset(); });
}

}  // namespace substep::app
