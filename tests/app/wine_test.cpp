// The Windows build, as a user has it, under Wine. scripts/windows builds and unpacks it, and then runs these.

#include "support/desktop.hpp"
#include "support/pixels.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace substep::test {
namespace {

using testing::HasSubstr;

std::filesystem::path from_script(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::string unpacked(const std::string& name) {
  return from_script("SUBSTEP_WINDOWS_FOLDER") / name;
}

std::string built_for_windows(const std::string& name) {
  return from_script("SUBSTEP_WINDOWS_BUILD") / name;
}

std::string windows_path(std::string path) {
  std::replace(path.begin(), path.end(), '/', '\\');
  return "Z:" + path;
}

class Wine : public testing::Test {
 protected:
  void SetUp() override {
    if (from_script("SUBSTEP_WINDOWS_FOLDER").empty()) GTEST_SKIP() << "scripts/windows runs this";
  }

  // Wine keeps to the display and the environment that it started with.
  void TearDown() override {
    if (IsSkipped()) return;
    Process({"wineserver", "--kill"}).wait();
    Process({"wineserver", "--wait"}).wait();
  }

  [[nodiscard]] static Words substep_exe(const Words& arguments) {
    return Words{"wine", unpacked("substep.exe")} + arguments;
  }

  [[nodiscard]] Environment on_display(Environment more = {}) const {
    more.insert(server.environment().begin(), server.environment().end());
    return more;
  }

  [[nodiscard]] Result run(const Words& arguments, const Environment& more = {}) const {
    return Process(substep_exe(arguments), on_display(more)).wait();
  }

  void expect_linuxs_state(const Words& arguments) const {
    const Words simulate = Words{"simulate", "--steps", "3", "--json"} + arguments;
    EXPECT_EQ(run(simulate).json().at("state_hash"), run_substep(simulate).json().at("state_hash")) << arguments[0];
  }

  /// Copies a program beside the OpenCL.dll that has the test driver in it.
  [[nodiscard]] std::string beside_test_driver(const std::string& program) const {
    std::filesystem::copy_file(built_for_windows("tests/OpenCL.dll"), folder / "OpenCL.dll");
    std::filesystem::copy_file(unpacked(program), folder / program);
    return folder / program;
  }

  const Environment emulated_sharing{{"WINEDLLOVERRIDES", "opencl=n,b"}, {"SUBSTEP_TEST_FAULTS", "sharing=emulated"}};
  XServer server;
  Folder folder;
};

TEST_F(Wine, TheStateIsLinuxs) {
  for (const char* scene : {"galaxy", "harbour", "hourglass"}) expect_linuxs_state({scene, "--particles", "4000"});
}

TEST_F(Wine, EverySceneHasLinuxsState) {
  const nlohmann::json listing = run({"scenes", "--json"}).json();
  ASSERT_GT(listing.at("scenes").size(), 12U);
  for (const nlohmann::json& scene : listing.at("scenes")) {
    const std::string name = scene.at("name");
    expect_linuxs_state(name == "solar-system" ? Words{name} : Words{name, "--particles", "4000"});
  }
}

TEST_F(Wine, WorkInAFolderWithAccentsGoesOnUnderLinux) {
  const std::string own = folder / "mes sc\u00e8nes \u65e5\u672c \U0001F30A";
  const Result made = run({"new", windows_path(own)});
  EXPECT_THAT(made.out, HasSubstr("substep \"" + windows_path(own + "/scene.toml") + "\""));
  const Words simulate{"simulate", "--particles", "500", "--json"};
  const std::string checkpoint = own + "/\u00e9tat.substep";
  for (const char* steps : {"3", "10"})  // The second replaces the first.
    ASSERT_EQ(run(simulate + Words{windows_path(own), "--steps", steps, "--save", windows_path(checkpoint)}).status, 0);
  EXPECT_EQ(run_substep({"simulate", "--load", checkpoint, "--steps", "20", "--json"}).json().at("state_hash"),
            run_substep(simulate + Words{own, "--steps", "30"}).json().at("state_hash"));

  const Result refused = run({"--load", windows_path(own + "/pas l\u00e0.csv")});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr(windows_path(own + "/pas l\u00e0.csv")));
}

TEST_F(Wine, CtrlCEndsARunInGoodOrder) {
  const std::string saved = folder / "end.substep";
  // Long steps keep the main thread asleep. Wine can crash on a signal that comes while that thread calls OpenCL.
  Process running(substep_exe({"simulate", "plummer", "--particles", "16000", "--steps", "1e9", "--save",
                               windows_path(saved), "--log", "log.csv", "--log-every", "1", "--json"}),
                  on_display());
  ASSERT_TRUE(eventually([&] { return read_file(running.folder() / "log.csv").size() > 1000; })) << running.err();
  // Wine makes Ctrl-C of it. It goes to the main thread, since Wine's handler cannot run on one of PoCL's.
  tgkill(running.id(), running.id(), SIGINT);
  const Result result = running.wait();
  EXPECT_THAT(result.err, HasSubstr("interrupted after"));
  EXPECT_EQ(nlohmann::json::parse(result.out).at("state_hash"),
            run_substep({"simulate", "--load", saved, "--steps", "0", "--json"}).json().at("state_hash"));
}

TEST_F(Wine, AKernelIsEditedInAWindowAndSettingsGoToTheUsersFolders) {
  const std::filesystem::path users = from_script("WINEPREFIX") / "drive_c/users";
  const auto users_have = [&](const std::string& ending) {
    return std::any_of(std::filesystem::recursive_directory_iterator(users), {},
                       [&](const auto& entry) { return entry.path().string().ends_with(ending); });
  };
  for (const auto& user : std::filesystem::directory_iterator(users)) {
    for (const char* part : {"Local", "Roaming"})
      std::filesystem::remove_all(user.path() / "AppData" / part / "Substep");
  }
  const auto kernel = [&](const std::string& value) {
    folder.write("own.cl",
                 "kernel void k(global real4* position) {\r\n  position[get_global_id(0)].y = " + value + ";\r\n}");
  };
  kernel("1");
  const std::string scene =
      folder.write("own.toml", "version = 1\nparticles.source = 'ball'\nkernel = { file = 'own.cl', steps = 'k' }");
  Desktop desktop(Desktop::Command{.arguments = {windows_path(scene), "--particles", "100", "--size", "900x720",
                                                 "--capture", "run.csv", "--save", "end.txt", "--json"},
                                   .program = substep_exe({})},
                  {}, {{"SUBSTEP_CACHE", ""}});
  kernel("z");
  ASSERT_TRUE(desktop.says("the last good version runs on"));
  EXPECT_THAT(desktop.program().err(), HasSubstr(folder / "own.cl:2:"));
  kernel("7");
  ASSERT_TRUE(desktop.says("reloaded, with the state kept"));
  desktop.key("t");
  desktop.press("Pause");
  EXPECT_TRUE(desktop.marks("paused"));
  EXPECT_EQ(desktop.quit().at("handoff"), "mapped-ring");
  EXPECT_THAT(read_file(desktop.program().folder() / "end.txt"), HasSubstr(",7,"));
  EXPECT_TRUE(users_have("AppData/Roaming/Substep/layout.json"));
  EXPECT_TRUE(users_have("AppData/Local/Substep/Cache"));
}

// `start` gives it a console of its own, as a double click does.
TEST_F(Wine, ADoubleClickWithNoDriverSaysSoInADialog) {
  const Environment no_driver = on_display({{"WINEDLLOVERRIDES", "opencl=d"}});
  const Result typed = Process(substep_exe({}), no_driver).wait();
  EXPECT_EQ(typed.status, 1);
  EXPECT_THAT(typed.err, HasSubstr("no OpenCL driver was found. Install the driver for your GPU"));

  Process clicked({"wine", "start", "/wait", "/unix", unpacked("substep.exe")}, no_driver);
  run_tool({"xdotool", "search", "--sync", "--onlyvisible", "--name", "^Substep cannot run$"}, server.environment());
  EXPECT_TRUE(clicked.running());
}

TEST_F(Wine, AVideosFramesReachFfmpegWhole) {
  const std::string video = folder / "le \u00e9t\u00e9.mp4";
  const Words filming{"plummer", "--particles", "300", "--offscreen", "--size", "320x200", "--frames", "9", "--video"};
  EXPECT_THAT(run(filming + Words{windows_path(video)}).err, HasSubstr("winget install ffmpeg"));
  const Environment with_ffmpeg{{"WINEPATH", windows_path(built_for_windows("stand-ins"))}};
  const Result filmed = run(filming + Words{windows_path(video)}, with_ffmpeg);
  ASSERT_EQ(filmed.status, 0) << filmed.err;
  EXPECT_EQ(read_file(video).size(), 9U * 320 * 200 * 3);
}

TEST_F(Wine, RecordFindsABacklogThroughAShellAndPacesIt) {
  const Words program{"--", "cmd", "/c", windows_path(built_for_windows("problems/backlog.exe")), "3"};
  EXPECT_THAT(run(Words{"record", "--html", windows_path(folder / "a.html")} + program).err,
              HasSubstr("Verdict: backlog"));
  EXPECT_THAT(read_file(folder / "a.html"), HasSubstr("simulate"));
  EXPECT_THAT(run(Words{"record", "--pace", "8"} + program).err, HasSubstr("held back by --pace"));
  EXPECT_EQ(run({"record", "--", "cmd", "/c", "exit", "7"}).status, 7);
}

// substep.exe asks for each of OpenCL's functions by name, as plug-ins and Python do.
TEST_F(Wine, RecordSeesSwapsAndFunctionsThatAreLookedUp) {
  const std::string capture = folder / "a.csv";
  const Result result = run({"record", "--capture", windows_path(capture), "--", windows_path(unpacked("substep.exe")),
                             "plummer", "--particles", "300", "--size", "200x120", "--frames", "40"});
  EXPECT_THAT(result.err, HasSubstr("pack_snapshot"));
  EXPECT_EQ(CaptureFile(capture).properties["frame_end"], "the swap");
}

TEST_F(Wine, RecordTimesDirect3dsAcquire) {
  const Result result = run({"record", "--every-command", "--", windows_path(beside_test_driver("substep.exe")),
                             "doctor", "start-lag", "--bytes", "40000", "--seconds", "0.2"},
                            emulated_sharing);
  EXPECT_THAT(result.err, HasSubstr("clEnqueueAcquireD3D11ObjectsKHR"));
}

TEST_F(Wine, TheDoctorMeasuresDirect3dNaiveBesidePipelined) {
  const Words doctor{"doctor", "start-lag", "--bytes", "40000", "--seconds", "0.2", "--json"};
  const auto frame_in = [](const Result& result) {
    return result.json().at("problems").at("start-lag").at("d3d11_frames").at(0);
  };
  const nlohmann::json copied = frame_in(run(doctor));
  EXPECT_EQ(copied.at("naive_way"), "copied");
  EXPECT_EQ(copied.at("substep_path"), "staging-ring");
  EXPECT_GT(copied.at("naive_frame_ms"), 0.0);
  EXPECT_GT(copied.at("substep_frame_thread_ms"), 0.0);

  const nlohmann::json shared =
      frame_in(Process(Words{"wine", beside_test_driver("substep.exe")} + doctor, on_display(emulated_sharing)).wait());
  EXPECT_EQ(shared.at("naive_way"), "shared");
  EXPECT_EQ(shared.at("substep_path"), "d3d11-sharing");
}

TEST_F(Wine, TheDirect3dExampleShowsThePictureBesideItsEdges) {
  const Process example({"wine", unpacked("d3d11_filter.exe")}, on_display());
  const auto shows_both = [&] {
    run_tool({"ffmpeg", "-y", "-f", "x11grab", "-i", server.environment().at("DISPLAY"), "-frames:v", "1",
              folder / "a.png"});
    const render::Image screen = read_png(folder / "a.png");
    const double edges = grey_at(screen, {1100, 400}, 100);
    return edges > 0.5 && grey_at(screen, {200, 400}, 100) > 4 * edges;
  };
  EXPECT_TRUE(eventually(shows_both)) << example.err();
}

}  // namespace
}  // namespace substep::test
