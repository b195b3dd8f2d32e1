// What users' own kernels and files cost.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "new/starter.hpp"
#include "run/frame_loop.hpp"
#include "scene/sources/random.hpp"

#include <fmt/format.h>

#include <fstream>

namespace substep::app {
namespace {

namespace fs = std::filesystem;

class ScratchFolder {
 public:
  ScratchFolder() { fs::create_directory(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  const fs::path path = fs::temp_directory_path() / fmt::format("substep-bench-{:08x}", std::random_device()());
};

struct Edit {
  Seconds saved{};
  std::optional<Seconds> running;
  int late_frames = 0;
};

}  // namespace

// Each edit is new to every cache. Its late frames are counted until the next edit, half a second after it has landed.
void bench_reload(Bench& bench, const Report& report) {
  const ScratchFolder folder;
  write_starter(folder.path);
  RunCommand command = bench.run_command();
  command.scene.scene = folder.path.string();
  command.pacing = Pacing::fill;
  command.seconds = 2.0 * bench.command().seconds;

  std::vector<Edit> edits{{.running = Seconds{0.5}}};
  const auto on_frame = [&](const FrameRecord& record) {
    Edit& edit = edits.back();
    edit.late_frames += record.late() ? 1 : 0;
    if (record.mark == "reload") edit.running = record.time;
    if (!edit.running || record.time < *edit.running + Seconds{0.5}) return;
    std::ofstream(folder.path / "kernel.cl", std::ios::app)
        << fmt::format("kernel void k{0}(global uint* x) {{ *x = {0}u; }}\n", std::random_device()());
    edits.push_back({.saved = record.time});
  };
  FrameLoop frame_loop(bench.graphics(), set_up_scene(command.scene), command,
                       {.on_frame = on_frame, .watch = SceneWatch::start(command.scene.scene)});
  frame_loop.run();

  std::vector<double> late;
  std::vector<double> delays;
  for (const Edit& edit : std::span(edits).subspan(1)) {
    if (!edit.running) continue;
    late.push_back(edit.late_frames);
    delays.push_back((*edit.running - edit.saved).count());
  }
  report({{"particles", static_cast<double>(frame_loop.simulation().count())},
          {"reloads", static_cast<double>(late.size())},
          {"late_frames_median", percentile(late, 0.5)},
          {"late_frames_most", percentile(late, 1.0)},
          {"save_to_running_s", percentile(delays, 0.5)}});
}

// From a file that the system has cached, until the particles are on the device, beside only reading its bytes.
void bench_load(Bench& bench, const Report& report) {
  constexpr std::size_t points = 10'000'000;
  const ScratchFolder folder;
  const fs::path path = folder.path / "points.ply";
  std::vector<float> values(3 * points);
  const auto size = static_cast<std::streamsize>(values.size() * sizeof(float));
  sim::Random random(1);
  for (float& value : values) value = static_cast<float>(random.uniform());
  (std::ofstream(path, std::ios::binary) << fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n",
                                                        points)
                                         << "property float x\nproperty float y\nproperty float z\nend_header\n")
      .write(reinterpret_cast<const char*>(values.data()), size);

  const Compute compute(bench.device());
  const auto timed = [](const std::function<void()>& action) {
    std::vector<double> times(3);
    for (double& time : times) {
      const Instant begun = host_now();
      action();
      time = Seconds(host_now() - begun).count();
    }
    return percentile(times, 0.5);
  };
  report({{"points", static_cast<double>(points)},
          {"load_s", timed([&] { const sim::Simulation loaded(compute, set_up_scene({.load = path.string()})); })},
          {"read_s", timed([&] { std::ifstream(path).read(reinterpret_cast<char*>(values.data()), size); })}});
}

}  // namespace substep::app
