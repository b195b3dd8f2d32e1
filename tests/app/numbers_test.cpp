// A run's numbers, as a user gets them out: --log, --until, the summary, the plots and saved fields.

#include "common/metric_log.hpp"
#include "io/field_file.hpp"
#include "overlay/metric_history.hpp"
#include "support/desktop.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace substep::test {
namespace {

using testing::HasSubstr;

// Six cells and no particles. After K steps, which take K / 4 of time, the cell with index I holds K * I.
std::string ramp_scene(const Folder& folder) {
  folder.write("ramp.cl", R"(kernel void rise(global float* u) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < 3 && y < 2) u[3 * y + x] += 3 * y + x;
  })");
  return folder.write("ramp.toml", R"(version = 1
    solver = "custom"
    dt = 0.25
    kernel = { file = "ramp.cl", steps = ["rise"] }
    fields.u = { type = "float", size = [3, 2] }
    draw.high = 255
    [metrics]
    total = { sum = "u" }
    peak = { most = "u" })");
}

std::string ramp_log(const std::vector<int>& steps) {
  std::string text = "step,time,total,peak\n";
  for (const int step : steps) text += fmt::format("{},{},{},{}\n", step, step / 4.0, 15 * step, 5 * step);
  return text;
}

const Words simulate_for_json{"simulate", "--json"};
const Words run_for_json{"run", "--json", "--offscreen", "--size", "64x64", "--quality", "low", "--pacing", "fill"};

TEST(Numbers, BothCommandsLogTheSameRowsUpToATimeAndGoOnFromACheckpoint) {
  for (const Words& command : {simulate_for_json, run_for_json}) {
    SCOPED_TRACE(command[0]);
    const Folder folder;
    const Words logged = command + Words{"--log", folder / "log.csv", "--log-every", "4"};
    const auto first =
        run_substep(logged + Words{ramp_scene(folder), "--until", "2.6", "--save", folder / "a.substep"}).json();
    EXPECT_EQ(first["metrics"], (nlohmann::json{{"total", 150}, {"peak", 50}}));
    EXPECT_EQ(read_file(folder / "log.csv"), ramp_log({0, 4, 8, 10}));

    const Result second = run_substep(logged + Words{"--load", folder / "a.substep", "--until", "4.2"});
    EXPECT_EQ(second.json()["steps"], 7);
    EXPECT_THAT(second.err, HasSubstr("kept the earlier"));
    EXPECT_EQ(read_file(folder / "log.csv"), ramp_log({10, 12, 16, 17}));
    EXPECT_EQ(read_file(folder / "log.1.csv"), ramp_log({0, 4, 8, 10}));

    const Result passed = run_substep(command + Words{"--load", folder / "a.substep", "--until", "2"});
    EXPECT_EQ(passed.status, 2);
    EXPECT_THAT(passed.err, HasSubstr("--until 2 has passed: the checkpoint is at time 2.5"));
  }
}

TEST(Numbers, WithNoIntervalEachRowStillHoldsItsOwnStepsFigures) {
  const Folder folder;
  const auto logged_steps = [&](const Words& command) {
    EXPECT_EQ(run_substep(command + Words{ramp_scene(folder), "--log", folder / "log.csv"}).status, 0);
    const std::string log = read_file(folder / "log.csv");
    std::vector<int> steps;
    for (std::size_t at = log.find('\n'); at < log.size() - 1; at = log.find('\n', at + 1)) {
      steps.push_back(std::stoi(log.substr(at, 12)));
    }
    EXPECT_EQ(log, ramp_log(steps));
    return steps;
  };
  EXPECT_EQ(logged_steps(simulate_for_json + Words{"--steps", "3", "--until", "100"}), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(logged_steps(simulate_for_json + Words{"--steps", "1001"}).size(), 102U);
  const std::vector<int> drawn = logged_steps(run_for_json + Words{"--steps", "40", "--steps-per-frame", "5"});
  ASSERT_GT(drawn.size(), 2U);
  EXPECT_EQ(drawn.front(), 0);
  EXPECT_EQ(drawn.back(), 40);
  EXPECT_EQ(std::ranges::adjacent_find(drawn, std::greater_equal()), drawn.end());
}

TEST(Numbers, ALogHasTheSolversFiguresAndLeavesTheStateAlone) {
  const Folder folder;
  const Words stars = simulate_for_json + Words{"plummer", "--particles", "300", "--steps", "40"};
  const auto logged = run_substep(stars + Words{"--log", folder / "log.csv"}).json();
  EXPECT_EQ(logged["state_hash"], run_substep(stars).json()["state_hash"]);
  EXPECT_EQ(logged["metrics"], nlohmann::json::object());
  const std::string log = read_file(folder / "log.csv");
  EXPECT_THAT(log, testing::StartsWith("step,time,energy,energy_drift,momentum_drift\n0,0,,,\n1,0.002,-0.2"));
  EXPECT_THAT(log, HasSubstr(fmt::format("\n40,0.08,{},", logged["energy"].get<double>())));
}

TEST(Numbers, ALogThatCannotBeWrittenCostsNothingElse) {
  for (const Words& command : {simulate_for_json, run_for_json}) {
    const Folder folder;
    const Result result = run_substep(
        command + Words{ramp_scene(folder), "--steps", "5", "--log", "/dev/full", "--save", folder / "a.npy"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("cannot write /dev/full: No space left"));
    EXPECT_EQ(nlohmann::json::parse(result.out)["steps"], 5);
    EXPECT_TRUE(std::filesystem::exists(folder / "a.npy"));
  }
}

TEST(Numbers, AFieldIsSavedWithNoParticles) {
  const Folder folder;
  const auto cells_in = [&](const char* name) {
    return sim::load_field(folder / name, sim::ValueType::named("uchar").value()).bytes;
  };
  for (const char* name : {"a.npy", "a.png"}) {
    const Words save{ramp_scene(folder), "--steps", "3", "--save", folder / name, "--save-every", "2"};
    EXPECT_EQ(run_substep(simulate_for_json + save).json()["particles"], 0);
    EXPECT_EQ(cells_in(name), (std::string{0, 3, 6, 9, 12, 15})) << name;
  }
  EXPECT_EQ(cells_in("a-00000002.npy"), (std::string{0, 2, 4, 6, 8, 10}));
}

TEST(Numbers, MistakesAreRefusedBeforeTheRun) {
  const Folder folder;
  const std::string scene = ramp_scene(folder);
  for (const auto& [arguments, message] : std::vector<std::pair<Words, std::string>>{
           {{scene}, "--steps or --until is required"},
           {{scene, "--until", "-1"}, "--until must be a number from 0"},
           {{scene, "--until", "1e200"}, "than can be counted"},
           {{scene, "--until", "1e9", "--log-every", "5"}, "--log-every needs --log"},
           {{scene, "--until", "1e9", "--log", scene}, "the scene itself"},
           {{scene, "--until", "1e9", "--log", "a.csv", "--save", "a.csv"}, "named by two options"},
           {{scene, "--until", "1e9", "--save", "a.ply"}, "would hold particles"}}) {
    const Result result = run_substep(simulate_for_json + arguments);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(Numbers, ASceneWithNoFieldWritesCsvUnderAnImagesNameWithAWarning) {
  const Folder folder;
  const Result result = run_substep({"simulate", "solar-system", "--steps", "0", "--save", folder / "a.png"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("warning: this scene has no fields"));
  EXPECT_THAT(read_file(folder / "a.png"), testing::StartsWith("x,y,z,"));
}

TEST(Numbers, ALoadedFilesColumnsAreSavedAfterACheckpointOrMissedAloud) {
  const Folder folder;
  const std::string table =
      "x,y,z,vx,vy,vz,mass,red,green,blue,Name,Radius (km)\n1,0,0,0,0,0,1,255,128,0,\"Sun, "
      "the\",696000\n2,0,0,0,0,0,1,1,2,3,Mean Girl,\n";
  const auto convert = [&](const std::string& from, const std::string& to) {
    return run_substep({"simulate", "plummer", "--steps", "0", "--load", folder / from, "--save", folder / to}).err;
  };
  folder.write("a.csv", table);
  EXPECT_THAT(convert("a.csv", "a.substep"), testing::Not(HasSubstr("leaves out")));
  EXPECT_THAT(convert("a.substep", "b.csv"), testing::Not(HasSubstr("leaves out")));
  EXPECT_EQ(read_file(folder / "b.csv"), table);
  EXPECT_THAT(convert("a.csv", "b.ply"), HasSubstr("b.ply leaves out Name"));
}

TEST(MetricLog, ANewColumnOrSceneStartsAnotherFileAndLosesNoRow) {
  const Folder folder;
  app::MetricLog log(folder / "log.csv");
  std::size_t messages = 0;
  for (const app::LogRow& row : std::vector<app::LogRow>{{"one", 0, 0.0, {{"heat", 1}}},
                                                         {"one", 1, 0.1, {{"energy", 2}, {"heat", 3}}},
                                                         {"one", 3, 3 * 0.1, {{"heat", HUGE_VAL}}},
                                                         {"one", 4, 0.4, {{"added", 5}}},
                                                         {"two", 0, 0.0, {{"added", 6}}}}) {
    messages += log.add(row).size();
  }
  EXPECT_EQ(messages + log.close().size(), 2U);
  EXPECT_EQ(read_file(folder / "log.1.csv"), "step,time,energy,heat\n0,0,,1\n1,0.1,2,3\n3,0.3,,inf\n");
  EXPECT_EQ(read_file(folder / "log.2.csv"), "step,time,added\n4,0.4,5\n");
  EXPECT_EQ(read_file(folder / "log.csv"), "step,time,added\n0,0,6\n");
}

TEST(MetricCurve, ALongRunKeepsItsEndsAndItsSpikesInFewPoints) {
  using Point = app::MetricCurve::Point;
  app::MetricCurve curve;
  for (int sample = 0; sample <= 100'000; ++sample) {
    curve.add(sample, sample == 777 ? 9.0 : sample == 50'001 ? -9.0 : 1.0);
  }
  curve.add(5, 100);
  curve.add(100'001, HUGE_VAL);
  const std::vector<Point>& points = curve.points();
  EXPECT_THAT(points.size(), testing::AllOf(testing::Ge(128U), testing::Le(256U)));
  EXPECT_EQ(points.front().time, 0);
  EXPECT_EQ(points.back().time, 100'000);
  EXPECT_EQ(std::ranges::max(points, {}, &Point::most).most, 9);
  EXPECT_EQ(std::ranges::min(points, {}, &Point::least).least, -9);
}

TEST(MetricPlots, FollowTheStepsAndStartAgainWithTheLogAtAReset) {
  const Folder folder;
  Desktop desktop({ramp_scene(folder), "--size", "800x600", "--fps", "15", "--quality", "low", "--pacing", "fixed",
                   "--log", folder / "log.csv"});
  desktop.press("Physics");
  ASSERT_TRUE(eventually([&] { return std::ranges::count(read_file(folder / "log.csv"), '\n') > 4; }));
  desktop.key("space");
  desktop.key("r");
  for (const char* row : {"\n0,0,0,0\n", "\n1,0.25,15,5\n"}) {
    ASSERT_TRUE(eventually([&] { return read_file(folder / "log.csv").ends_with(row); })) << row;
    desktop.key("period");
  }
  EXPECT_TRUE(desktop.shows("0 to 30"));
  EXPECT_TRUE(desktop.shows("0 to 10"));
  EXPECT_EQ(desktop.quit()["metrics"]["total"], 30);
  EXPECT_THAT(read_file(folder / "log.csv"), testing::EndsWith("\n0,0,0,0\n1,0.25,15,5\n2,0.5,30,10\n"));
}

}  // namespace
}  // namespace substep::test
