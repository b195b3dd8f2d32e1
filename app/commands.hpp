#pragma once

// The commands, each as its options and a function that carries it out. They throw Error or InputError.

#include "detail.hpp"
#include "display_model.hpp"
#include "layer/program_recording.hpp"
#include "surface.hpp"

#include <substep/handoff.hpp>
#include <substep/settings.hpp>

#include <optional>
#include <string>
#include <vector>

namespace substep::app {

struct SceneOptions {
  std::string scene = "galaxy";
  std::optional<std::uint64_t> particles;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> assignments;  ///< Each KEY=VALUE.
  std::optional<std::string> device;
  std::optional<std::string> load;
  std::optional<std::string> columns;
  std::optional<std::string> save;
  std::optional<std::uint64_t> save_every;
  std::optional<std::string> log;
  std::optional<std::uint64_t> log_every;
};

/// Where the steps end. With both, it is at whichever comes first.
struct StopOptions {
  std::optional<std::uint64_t> steps;
  std::optional<double> until;  ///< A simulated time, with that before a checkpoint.

  [[nodiscard]] bool any() const { return steps || until; }
};

/// Whether swaps wait for the display. With `variable` they do, and the display refreshes when a frame arrives.
enum class Vsync { off, on, variable };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one of these, in the order of its options.
struct RunCommand {
  SceneOptions scene;
  std::optional<Hertz> rate;
  Vsync vsync = Vsync::on;
  bool smooth = true;
  std::optional<Milliseconds> budget;
  std::optional<Pacing> pacing;  ///< Empty for the scene's.
  Loop loop = Loop::adaptive;
  std::optional<std::uint64_t> steps_per_frame;
  std::optional<HandoffPath> handoff;
  bool offscreen = false;
  std::optional<render::Size> size;
  std::optional<render::Quality> quality;  ///< Empty for automatic.
  bool overlay = true;
  std::optional<bool> compact;  ///< Empty: as the panels were left.
  std::optional<std::uint64_t> frames;
  std::optional<Seconds> seconds;
  StopOptions stop;
  std::optional<std::string> capture;
  std::optional<std::string> trace;
  std::optional<Seconds> capture_seconds;
  bool timeline = false;
  std::optional<std::string> screenshot;
  std::optional<std::string> video;
  bool json = false;
};

struct SimulateCommand {
  SceneOptions scene;
  StopOptions stop;
  bool json = false;
};

struct BenchCommand {
  std::vector<std::string> groups;  ///< Empty for all.
  std::optional<std::string> device;
  Seconds seconds{5.0};  ///< Of each paced run.
  bool window = false;
  // For the groups that run behind a model of a display.
  std::vector<validation::DisplayKind> displays{validation::DisplayKind::blocking, validation::DisplayKind::queued_two,
                                                validation::DisplayKind::callbacks, validation::DisplayKind::variable,
                                                validation::DisplayKind::unsynced};
  std::optional<Hertz> refresh_rate;
  bool json = false;
};

struct ReportCommand {
  std::vector<std::string> captures;  ///< One, or two to compare.
  std::optional<Hertz> rate;          ///< The target, for files that give none.
  std::optional<std::string> html;
  std::optional<double> fail_above_percent;
  std::vector<std::string> export_to;  ///< Empty, or a format and a file.
  bool json = false;
};

/// `record`, or with a window, `watch`.
struct RecordCommand {
  std::vector<std::string> program;  ///< With its arguments.
  layer::RecordingOptions recording;
  std::optional<std::string> capture;
  std::optional<std::string> trace;
  std::optional<std::string> html;
  bool window = false;
};

/// A plain loop of launches, which `bench layer` runs in a process of its own. `--help` does not list it.
struct LaunchLoopCommand {
  std::optional<std::string> device;
  Seconds seconds{1.0};
  std::uint64_t rounds = 0;  ///< Of the kernel `spin`.
  bool profiling = false;
  bool by_clock = false;  ///< Enqueue for 1/60 s before each read, and not a thousand launches.
};

struct DoctorCommand {
  std::optional<std::string> problem;
  std::optional<std::string> device;
  std::optional<std::uint64_t> bytes;
  Seconds seconds{2.0};  ///< Roughly, for each experiment.
  bool json = false;
};

struct DevicesCommand {
  bool json = false;
};

struct ScenesCommand {
  std::optional<std::string> scene;
  bool json = false;
};

struct ValidateCommand {
  std::vector<std::string> experiments;  ///< Empty for all.
  std::optional<std::string> device;
  std::optional<bool> full;  ///< Empty: on a GPU.
  std::optional<std::string> plots;
  bool json = false;
};

struct NewCommand {
  std::string folder;
  std::string template_name = "particles";  ///< Or "grid", "image" or "force".
};

void execute(const ValidateCommand& command);
void execute(const NewCommand& command);
void execute(const RunCommand& command);
void execute(const SimulateCommand& command);
void execute(const BenchCommand& command);
void execute(const ReportCommand& command);
/// Does not return, but ends this process as the program's ended.
[[noreturn]] void execute(const RecordCommand& command);
void execute(const LaunchLoopCommand& command);
void execute(const DoctorCommand& command);
void execute(const DevicesCommand& command);
void execute(const ScenesCommand& command);

}  // namespace substep::app
