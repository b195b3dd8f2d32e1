// Screenshots and videos, from the command line.

#include "support/pixels.hpp"
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace substep::test {
namespace {

using testing::HasSubstr;

const Words short_video{"galaxy", "--offscreen", "--size", "161x90",         "--particles",
                        "500",    "--json",      "--set",  "camera.spin=30", "look.trails=0.2"};

// Puts a shell script on the PATH in ffmpeg's place. Its last argument is in $last, less the "file:".
Environment with_stand_in(const Folder& folder, const std::string& script) {
  std::filesystem::permissions(folder.write("ffmpeg", "#!/bin/sh\nfor last; do :; done\nlast=${last#file:}\n" + script),
                               std::filesystem::perms::owner_all);
  return {{"PATH", folder.path().string() + ":" + std::getenv("PATH")}};
}

TEST(Pictures, EveryStyleIsTheSameInOpenGl33WithoutBufferStorage) {
  for (const char* scene : {"galaxy", "ball-pit", "dam-break"}) {
    const auto picture = [&](const Environment& environment) {
      Process process(
          substep_with({scene, "--offscreen", "--size", "320x180", "--particles", "600", "--steps", "20",
                        "--no-overlay", "--quality", "high", "--handoff", "mapped-ring", "--screenshot", "a.png"}),
          environment);
      EXPECT_EQ(process.wait().status, 0) << process.err();
      return read_png(process.folder() / "a.png");
    };
    const render::Image image = picture({});
    EXPECT_GT(brightness(image), 8.0) << scene;
    EXPECT_TRUE(image.rgb == picture({{"MESA_GL_VERSION_OVERRIDE", "3.3"},
                                      {"MESA_GLSL_VERSION_OVERRIDE", "330"},
                                      {"MESA_EXTENSION_OVERRIDE", "-GL_ARB_buffer_storage -GL_ARB_compute_shader"}})
                                 .rgb)
        << scene;
  }
}

TEST(Video, FfmpegWritesEveryFrameWhateverTheFileIsCalled) {
  const std::string name = "-a $(b): 'c'.mp4";
  Process process(substep_with(short_video + Words{"--seconds", "0.5", "--fps", "24", "--video=" + name}));
  const auto summary = process.wait().json();
  EXPECT_EQ(summary["steps"], 58);  // The last frame is at 11/24 s: 57.3 steps of 0.004, at 0.5 of time a second.
  const std::string entries =
      "stream=width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries,r_frame_rate,nb_read_frames";
  const Result probed = Process({"ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries", entries,
                                 "file:" + process.folder() / name})
                            .wait();
  EXPECT_EQ(probed.out, "160,90,yuv420p,tv,bt709,iec61966-2-1,bt709,24/1,12\n") << probed.err;
}

TEST(Video, ASlowMachineMakesTheSameVideo) {
  const Folder folder;
  const auto frames = [&](const std::string& script, const Words& more) {
    Process process(substep_with(short_video + Words{"--frames", "8", "--video", "a.mp4"} + more),
                    with_stand_in(folder, script));
    EXPECT_EQ(process.wait().status, 0) << process.err();
    return read_file(process.folder() / "a.mp4");
  };
  constexpr std::size_t frame = std::size_t{3} * 160 * 90;
  const std::string quick = frames("cat >$last", {});
  ASSERT_EQ(quick.size(), 8 * frame);
  EXPECT_FALSE(quick.substr(6 * frame, frame) == quick.substr(7 * frame));
  EXPECT_TRUE(quick == frames("sleep 2; cat >$last", {"--budget-ms", "0.01", "--handoff", "mapped-ring"}));
}

TEST(Video, AMissingOrFailingFfmpegIsExplainedAndCostsNoFile) {
  const Folder folder;
  const Words video = short_video + Words{"--frames", "4", "--video", folder.write("a.mp4", "earlier")};
  const Result missing = run_substep(video, {{"PATH", folder.path()}});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, HasSubstr("needs ffmpeg, which is not on the PATH"));
  for (const std::string first : {"", "cat >$last; "}) {
    const Result failed = run_substep(video, with_stand_in(folder, first + "echo 'No space left' >&2; exit 1"));
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.err, HasSubstr("a.mp4: No space left"));
  }
  EXPECT_EQ(read_file(folder / "a.mp4"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(Video, CtrlCLeavesAWholeVideo) {
  Process process(substep_with(short_video + Words{"--seconds", "600", "--video", "a.mp4", "--capture", "a.csv"}));
  ASSERT_TRUE(eventually([&] { return CaptureFile(process.folder() / "a.csv").rows.size() > 3; }));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait().status, 0);
  const Result played = Process({"ffmpeg", "-v", "error", "-i", process.folder() / "a.mp4", "-f", "null", "-"}).wait();
  EXPECT_EQ(played.status, 0) << played.err;
}

}  // namespace
}  // namespace substep::test
