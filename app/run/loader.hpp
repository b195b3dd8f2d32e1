#pragma once

#include "run/scene_watch.hpp"
#include "run/worker.hpp"

#include <substep/sim/simulation.hpp>

#include <atomic>

namespace substep::app {

/// Reads and builds the next simulation on another thread, while the present one runs on. One at a time.
class Loader {
 public:
  struct Result {
    std::unique_ptr<sim::Simulation> simulation;  ///< Null if it failed.
    std::string error;
    bool edit = false;  ///< It is a reload, after an edit to the running scene's files.
    bool keeps_state = false;
    std::string change;  ///< What `rebuild` was for, such as "gravity.method tree".
    /// The running scene's when the work began, unless this is another scene. Sliders may have moved since.
    std::optional<sim::Parameters> begun_from;
  };

  /// `watch` is of the files that the first simulation came from.
  Loader(Compute compute, SceneWatch watch) : compute_(std::move(compute)), watch_(std::move(watch)) {}

  /// A built-in scene's name, a scene's file or folder, a checkpoint, or particles or a mesh to put into `running`.
  void open(const std::string& name_or_path, const sim::Scene& running);
  /// Starts `running` again with `count` particles.
  void restart(const sim::Scene& running, std::size_t count);
  /// Goes on from the state of `running`, which has `count` particles, with a choice that needs another solver.
  void rebuild(const sim::Scene& running, std::size_t count, const std::string& key, const std::string& word);
  /// Reloads `running` if its files have been saved.
  void follow_edits(const sim::Scene& running);

  [[nodiscard]] bool busy() const { return job_.valid(); }
  /// Whether the running scene should be paused, given whether it is. It is paused while the next scene's count is
  /// measured, which would come out too small on a shared device, and resumes afterwards.
  [[nodiscard]] bool should_pause(bool paused);
  /// Empty until a load has ended.
  [[nodiscard]] std::optional<Result> take();
  /// Destroys a simulation on another thread, since freeing its memory can take longer than a frame.
  void retire(std::unique_ptr<sim::Simulation> simulation);

 private:
  struct Job {
    Result result;
    std::optional<SceneWatch> watch;  ///< Of the files that it has read.
  };
  void start(std::function<sim::Scene(Job&)> read);

  Compute compute_;
  SceneWatch watch_;
  std::atomic<bool> measuring_ = false;
  bool paused_to_measure_ = false;
  std::future<Job> job_;
  Worker worker_;
};

}  // namespace substep::app
