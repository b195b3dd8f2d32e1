// Ways in which a run could lose or replace what the user has made, and failures that must say what happened.

#include "support/desktop.hpp"
#include "support/devices.hpp"

#include <sys/stat.h>

#include <csignal>
#include <fstream>

namespace substep::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const Words few_stars{"plummer", "--particles", "20"};
const Words tiny_picture{"--offscreen", "--size", "64x64"};

std::string write_scene_folder(const Folder& folder, const std::string& line) {
  folder.write("kernel.cl", "kernel void k(global real4* position, real size, uint step) {\n" + line + "\n}\n");
  return folder.write(
      "scene.toml",
      "version = 1\nkernel = { file = 'kernel.cl', steps = 'k' }\n"
      "parameters.size = { value = 1.0, min = 0.0, max = 100.0 }\nparticles = { source = 'ball', count = 9 }\n");
}

// A reader waits on it until the test writes, which holds the program at a known point.
std::string make_pipe(const Folder& folder) {
  EXPECT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  return folder / "pipe";
}

TEST(LostWork, AFailedRunReplacesNoFile) {
  const Folder folder;
  const std::string scene = write_scene_folder(folder, "if (step == 2) position[get_global_id(0)].x = NAN;");
  const std::string mine = folder.write("mine.csv", "x,y,z\n1,2,3\n");
  const Words failing{scene, "--load", mine, "--save", mine, "--steps", "300"};
  const Words pictures{"--screenshot", folder.write("a.png", "earlier"), "--video", folder.write("a.mp4", "earlier")};
  for (const Words& command : {Words{"simulate"} + failing, failing + tiny_picture + pictures}) {
    const Result result = run_substep(command);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("mine.csv was not written, since by step"));
    EXPECT_EQ(read_file(mine), "x,y,z\n1,2,3\n");
  }
  EXPECT_EQ(read_file(folder / "a.png") + read_file(folder / "a.mp4"), "earlierearlier");
  EXPECT_TRUE(fs::exists(folder / "a-failed-1.png") && fs::exists(folder / "a-failed-1.mp4"));
}

TEST(LostWork, NoOutputReplacesAFileOfTheScene) {
  const Folder folder;
  const std::string scene = write_scene_folder(folder, "#include \"part.txt\"");
  folder.write("part.txt", "// mine");
  fs::create_hard_link(scene, folder / "link.csv");
  const std::string listed = folder.write("listed.toml", "version = 1\nparticles.file = 'start.csv'\n");
  for (const auto& [run, option, file] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {folder.path(), "--save", folder / "kernel.cl"},
           {folder.path(), "--screenshot", scene},
           {scene, "--save", folder / "./scene.toml"},
           {scene, "--capture", folder / "link.csv"},
           {scene, "--trace", folder / "part.txt"},
           {listed, "--save", folder.write("start.csv", "1 2 3\n")},
           {"plummer", "--save", scene},
       }) {
    const std::string before = read_file(file);
    const Result result = run_substep(Words{run, option, file, "--frames", "1"} + tiny_picture);
    EXPECT_EQ(result.status, 2) << file;
    EXPECT_THAT(result.err, HasSubstr(option + " would "));
    EXPECT_EQ(read_file(file), before);
  }
}

TEST(LostWork, ASeriesDoesNotReplaceTheFileThatItStartsFrom) {
  const Folder folder;
  const Result result = run_substep({"simulate", "--load", folder.write("a-00000020.csv", "1 2 3\n"), "--steps", "30",
                                     "--save", folder / "a.csv", "--save-every", "10"});
  EXPECT_THAT(result.err, HasSubstr("--save-every would overwrite"));
  EXPECT_EQ(read_file(folder / "a-00000020.csv"), "1 2 3\n");
}

TEST(LostWork, AFileHoldsWhatItsNameSaysOrTheUserIsTold) {
  const Folder folder;
  const auto run = [&](const Words& outputs) {
    const Result result = run_substep(few_stars + tiny_picture + Words{"--frames", "3"} + outputs);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.err;
  };
  const auto format_of = [&](const char* name) {
    return Process({"ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "stream=codec_name", folder / name})
        .wait()
        .out;
  };
  EXPECT_THAT(run({"--screenshot", folder / "a.JPG", "--video", folder / "a.gif", "--save", folder / "a.tsv"}),
              testing::Not(HasSubstr("warning")));
  EXPECT_TRUE(read_file(folder / "a.JPG").starts_with("\xFF\xD8\xFF"));
  EXPECT_TRUE(read_file(folder / "a.gif").starts_with("GIF89a"));
  EXPECT_TRUE(read_file(folder / "a.tsv").starts_with("x\ty\tz\t"));
  const std::string told = run({"--screenshot", folder / "a.tiff", "--video", folder / "a.webm", "--save",
                                folder / "a.vtk", "--capture", folder / "a.json"});
  for (const char* truth : {"a.tiff will hold PNG", "a.vtk will hold CSV", "a.json will hold CSV"})
    EXPECT_THAT(told, HasSubstr(truth));
  EXPECT_THAT(format_of("a.webm"), testing::StartsWith("vp"));
}

TEST(LostWork, AClosedTerminalStillSaves) {
  for (const Words& command :
       {Words{"simulate", "--steps", "1e12"}, tiny_picture + Words{"--seconds", "600", "--video", "a.mp4"}}) {
    // Writing to /dev/full fails, as writing to a closed terminal does.
    Process process(Words{"sh", "-c", "exec \"$@\" 2>/dev/full", "sh"} +
                    substep_with(command + few_stars + Words{"--save", "a.csv", "--save-every", "1e11"}));
    ASSERT_TRUE(eventually([&] { return fs::exists(process.folder() / "a-00000000.csv"); }));
    process.signal(SIGHUP);
    EXPECT_LE(process.wait().status, 1);
    EXPECT_THAT(read_file(process.folder() / "a.csv"), testing::StartsWith("x,y,z"));
    EXPECT_EQ(fs::exists(process.folder() / "a.mp4"), command.front() != "simulate");
  }
}

TEST(LostWork, AnEditDuringStartUpIsLoaded) {
  const Folder folder;
  const std::string scene = write_scene_folder(folder, "position[get_global_id(0)].x = 7;");
  Process process(substep_with(Words{scene, "--load", make_pipe(folder), "--seconds", "600"} + tiny_picture));
  {
    std::ofstream particles(folder / "pipe");  // It opens once the program has read the scene, and wants the particles.
    write_scene_folder(folder, "position[get_global_id(0)].x = 42;");
    particles << "1 2 3\n";
  }
  EXPECT_TRUE(eventually([&] { return process.err().find("reloaded, with the state kept") != std::string::npos; }));
}

TEST(LostWork, ASliderMovedDuringARebuildStaysAndTheWindowSaysHowAFileWasRead) {
  const Folder folder;
  const std::string scene = write_scene_folder(folder, "position[get_global_id(0)].x = size;");
  Desktop desktop({scene, "--size", "900x600", "--fps", "15", "--save", folder / "end.txt"});
  desktop.press("Physics");
  const Point slider = desktop.beside("Size");
  std::string text = read_file(scene);
  folder.write("scene.toml", text.substr(0, text.find("particles")) + "particles.file = '" + make_pipe(folder) + "'\n");
  {
    std::ofstream particles(folder / "pipe");
    desktop.click(slider);
    desktop.type("42");
    ASSERT_TRUE(desktop.marks("parameters.size 42"));
    particles << "x,y,z,label\n1,2,3,a\n";
  }
  ASSERT_TRUE(desktop.says("reloaded, and started again"));
  // Only the start of a line is on a whole pixel. Where a later word lies depends on the folder's random name.
  EXPECT_TRUE(eventually([&] { return !places_of("Read /", desktop.picture(), LabelMatch::any_text).empty(); }));
  desktop.await_frames(5);
  desktop.quit();
  EXPECT_THAT(read_file(folder / "end.txt"), HasSubstr("\n42,2,3,"));
}

TEST(LostWork, ARecordingOrAVideoThatCannotBeMadeFailsTheRun) {
  for (const char* key : {"v", "c", "m"}) {
    const Folder elsewhere;
    Desktop desktop(few_stars + Words{"--size", "320x240", "--fps", "15"});
    desktop.key("c");  // Ends the capture that the command line began.
    ASSERT_TRUE(desktop.says("saved "));
    // The program's own folder is where these files would go. Its streams stay readable through another name.
    fs::create_hard_link(desktop.program().folder() / ".err", elsewhere / "err");
    fs::remove_all(desktop.program().folder().path());
    desktop.key(key);
    ASSERT_TRUE(eventually([&] { return read_file(elsewhere / "err").find("cannot write") != std::string::npos; }))
        << key;
    desktop.key("Escape");
    EXPECT_EQ(desktop.program().wait().status, 1) << key;
  }
}

TEST(Failures, AKernelThatWritesOutOfBoundsIsNamedAndTheAdviceFindsItsLine) {
  if (!on_pocl()) GTEST_SKIP() << "on a GPU, such a kernel can upset other programs";
  const Result result =
      run_substep({"simulate", fixture("everyday/scenes/out-of-bounds"), "--particles", "9", "--steps", "2000"});
  EXPECT_EQ(result.status, 1);
  ASSERT_THAT(result.err, HasSubstr("crashed in the kernel 'move'"));

#ifndef __SANITIZE_ADDRESS__  // Oclgrind preloads its library, which AddressSanitizer does not allow.
  if (Process({"sh", "-c", "command -v oclgrind"}).wait().status != 0) return;
  const std::string path = substep_program().parent_path().string() + ":" + std::getenv("PATH");
  const Result found = Process({"sh", "-c", result.err.substr(result.err.rfind("oclgrind "))}, {{"PATH", path}}).wait();
  EXPECT_THAT(found.err, testing::AllOf(HasSubstr("Invalid write"), HasSubstr("At line 5 ")));
#endif
}

TEST(Failures, ALostDeviceNamesTheUsersKernel) {
  if (!on_pocl()) GTEST_SKIP() << "the test driver's faults are written for PoCL";
  const Folder folder;
  const Result result =
      run_substep({"simulate", write_scene_folder(folder, ""), "--steps", "1e9"},
                  {{"OPENCL_LAYERS", driver_library()}, {"SUBSTEP_TEST_FAULTS", "lost_after_flushes=20"}});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("The device was running the kernel 'k'"));
}

// The overlay grows with the height, and its letters must still fit in a texture.
TEST(Failures, TheTallestPictureIsDrawn) {
  const Result result = run_substep(few_stars + Words{"--offscreen", "--size", "16x16384", "--frames", "1"});
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(Failures, TwoDashesEndTheOptions) {
  const Words in_a_folder{
      "sh", "-c", R"(printf 'version = 1\nparticles.table = "1 2 3"' >./-a.toml; echo 16 >./-b.csv; exec "$@")", "sh"};
  for (const Words& words : {Words{"simulate", "--json", "--steps", "1", "--set", "dt=1", "--", "-a.toml"},
                             Words{"simulate", "./-a.toml", "--json", "--steps", "1", "--"},
                             Words{"report", "--json", "./-b.csv", "--", "-b.csv"}}) {
    const Result result = Process(in_a_folder + substep_with(words)).wait();
    EXPECT_EQ(result.status, 0) << result.err;
  }
  EXPECT_THAT(run_substep({"simulate", "--steps", "1", "--save", "--", "plummer"}).err,
              HasSubstr("before -- has no value"));
}

}  // namespace
}  // namespace substep::test
