#include "run/scene_watch.hpp"

#include "base/file_system.hpp"

#include <utility>

namespace substep::app {
namespace {

// An edit is taken up one quiet interval after it is seen. Longer would delay a reload, and shorter could catch an
// editor half-way through a save.
constexpr Milliseconds watch_interval{100.0};

}  // namespace

SceneWatch SceneWatch::start(const std::string& scene) {
  SceneWatch watch;
  // A pipe cannot be read twice, nor edited.
  if (std::error_code ignored; std::filesystem::is_other(scene, ignored)) return watch;
  // Only a reading tells which files there are. The one that is kept comes after their stamps, so it misses no edit.
  for (std::size_t known = SIZE_MAX; std::exchange(known, watch.stamps_.size()) != watch.stamps_.size();) {
    watch.scene_ = sim::load_scene(scene, sim::SceneFiles::kernel);
    watch.add(watch.scene_.files);
  }
  return watch;
}

SceneWatch::Stamp SceneWatch::stamp_of(const std::filesystem::path& file) {
  std::error_code ignored;
  return {write_stamp(file), std::filesystem::file_size(file, ignored)};
}

void SceneWatch::add(const std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& file : files) stamps_.emplace(file, stamp_of(file));
}

bool SceneWatch::edited() {
  if (host_now() < next_look_) return false;
  next_look_ = host_now() + watch_interval;
  bool changed = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    changed = std::exchange(stamp, now) != now || changed;
  }
  return std::exchange(unsettled_, changed) && !changed;
}

}  // namespace substep::app
