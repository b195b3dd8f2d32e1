// Sliders, lists and the baseline, as someone who is tuning uses them.

#include "driver/driver.hpp"
#include "panels/typed_number.hpp"
#include "scene/slider_range.hpp"
#include "support/desktop.hpp"

#include <substep/sim/scene_file.hpp>

#include <gmock/gmock.h>

#include <regex>

namespace substep::test {
namespace {

const Words tuning_window{"--size", "800x600", "--particles", "512", "--fps", "15", "--quality", "low"};

TEST(TypedNumbers, AreReadAsAPersonMeansThem) {
  const panels::Accepted time{.min = -10, .max = 5000, .unit = "ms", .word = "auto"};
  const panels::Accepted count{.min = 1, .max = 1e9, .whole = true};
  for (const auto& [text, value] : {std::pair("2.5", 2.5),
                                    {" 2,5 ", 2.5},
                                    {"0,125", 0.125},
                                    {"-1,5e-2", -0.015},
                                    {"3 ms", 3.0},
                                    {"3MS", 3.0},
                                    {"1234,567", 1234.567},
                                    {"Auto", HUGE_VAL}}) {
    EXPECT_EQ(panels::read_typed(text, time).value, value) << text;
  }
  EXPECT_EQ(panels::read_typed("1,500", count).value, 1500.0);
  EXPECT_EQ(panels::read_typed("12,000,000", count).value, 12e6);
  EXPECT_EQ(panels::read_typed("1,500", time).refusal, "That could be 1.5 or 1500. Type one of those.");
  for (const char* text : {"", "ms", "fast", "nan", "inf", "5001", "-11", "1,2,3", "1,000.5", "3 s"}) {
    EXPECT_EQ(panels::read_typed(text, time).value, std::nullopt) << text;
    EXPECT_EQ(panels::read_typed(text, time).refusal, "Must be a number from -10 to 5000, or auto.") << text;
  }
  EXPECT_THAT(panels::read_typed("2,5", count).refusal, testing::StartsWith("Must be a whole number from 1 to"));
}

void expect_travel_around(const sim::ParameterSpec& spec, double own) {
  using Scale = sim::SliderRange::Scale;
  SCOPED_TRACE(fmt::format("{} {}", spec.key, own));
  const auto [min, max, scale] = sim::slider_range(spec, own);
  ASSERT_TRUE(spec.min <= min && min <= own && own <= max && max <= spec.max && min < max);
  const double share = scale == Scale::logarithmic
                           ? std::log(own / min) / std::log(max / min)
                           : std::pow((own - min) / (max - min), scale == Scale::square ? 0.5 : 1.0);
  EXPECT_TRUE(own == spec.min || share > 0.05) << share;
  EXPECT_TRUE(own == spec.max || share < 0.95) << share;
}

TEST(SliderRanges, LeaveTravelOnBothSidesOfAScenesOwnValue) {
  for (const std::string& name : sim::built_in_scenes()) {
    SCOPED_TRACE(name);
    const sim::Scene scene = sim::load_scene(name);
    for (const sim::ParameterSpec& spec : scene.parameters.all()) {
      if (!spec.has_slider()) continue;
      expect_travel_around(spec, spec.value);
      if (spec.slider_min == spec.min && spec.slider_max == spec.max) continue;
      for (const double own : {spec.value * 1e-4, spec.value * 1e4}) {  // As in a scene with other units.
        if (own >= spec.min && own <= spec.max) expect_travel_around(spec, own);
      }
    }
  }
}

TEST(Tuning, AValueIsTypedRefusedCorrectedAndReturned) {
  Desktop desktop(tuning_window);
  desktop.press("Physics");
  const Point softening = desktop.beside("Softening");
  desktop.click(softening);
  desktop.type("0,123");
  ASSERT_TRUE(desktop.marks("gravity.softening 0.123"));

  desktop.move(softening);  // A digit over a slider opens it too. Each of these letters is a shortcut.
  desktop.type("2 hrs");
  EXPECT_TRUE(desktop.shows("Must be a number from 0 to 1e+18."));
  desktop.type("7");  // Far beyond the slider's end.
  ASSERT_TRUE(desktop.marks("gravity.softening 7"));

  desktop.click(softening);
  desktop.type("3", "Escape");
  desktop.click(desktop.beside("Scene"));
  ASSERT_TRUE(desktop.shows("plummer"));
  desktop.key("Escape");
  EXPECT_TRUE(eventually([&] { return places_of("plummer", desktop.picture()).empty(); }));
  desktop.click(softening, 3);
  ASSERT_TRUE(desktop.marks("gravity.softening 0.06"));

  // Nothing else was changed, and the mouse force still pushes.
  const Point push = desktop.find("Push");
  const Point pull = desktop.find("Pull");
  EXPECT_TRUE(is_lit("Push", push, desktop.picture()));
  EXPECT_FALSE(is_lit("Pull", pull, desktop.picture()));
  desktop.quit();
  std::vector<std::string> changes;
  for (const CaptureFile::Row& row : desktop.capture().rows) {
    if (!row.at("mark").empty()) changes.push_back(row.at("mark"));
  }
  EXPECT_THAT(changes,
              testing::ElementsAre("gravity.softening 0.123", "gravity.softening 7", "gravity.softening 0.06"));
  EXPECT_THAT(desktop.program().err(), testing::Not(testing::HasSubstr("saved the scene")));
}

TEST(Tuning, GravityIsSwitchedAndTheParticlesGoOn) {
  Desktop desktop(tuning_window + Words{"--pacing", "fixed"});
  const auto checkpoint = [&](int number) {
    const std::string name = fmt::format("galaxy-{}.substep", number);
    desktop.key("k");
    EXPECT_TRUE(desktop.says("to " + name));
    return desktop.program().folder() / name;
  };
  const auto after = [](const char* steps, const Words& start) {
    const auto summary = run_substep(Words{"simulate", "--json", "--steps", steps, "--load"} + start).json();
    return std::pair(summary["total_steps"], summary["state_hash"]);
  };
  desktop.press("Physics");
  desktop.key("space");
  ASSERT_TRUE(desktop.reaches([](const CaptureFile::Row& row) { return row.at("limit") == "paused"; }));
  const std::string direct = checkpoint(1);
  desktop.press("Tree");
  ASSERT_TRUE(desktop.says("set gravity.method tree, with the state kept"));
  EXPECT_TRUE(desktop.shows("Theta"));
  EXPECT_EQ(after("0", {checkpoint(2)}), after("0", {direct}));

  desktop.key("period");
  desktop.await_frames(2);
  const auto summary = desktop.quit();
  const auto by_tree = after("1", {direct, "--set", "gravity.method=tree"});
  EXPECT_EQ(std::pair(summary["total_steps"], summary["state_hash"]), by_tree);
  EXPECT_NE(by_tree, after("1", {direct}));
}

// The figures are compared with the capture's, so the machine's speed does not matter.
TEST(Tuning, ABaselineStaysWhileASettingChanges) {
  Desktop desktop(tuning_window + Words{"--pacing", "fixed", "--steps-per-frame", "2"});
  desktop.press("Baseline");
  ASSERT_TRUE(desktop.says("% late"));
  std::smatch pinned;
  const std::string said = desktop.program().err();
  ASSERT_TRUE(std::regex_search(said, pinned, std::regex("baseline: (.*) steps/s, latency (.*), (.*) late")));
  const double longest = desktop.capture().largest("frame_ms");
  EXPECT_THAT(std::stod(pinned[1]), testing::AllOf(testing::Gt(1000 / longest), testing::Lt(2 * 15 * 1.5)));

  desktop.click(desktop.beside("Steps"));
  desktop.type("12");
  EXPECT_TRUE(desktop.shows("steps 2 to 12"));
  for (const std::size_t figure : {1U, 2U, 3U}) EXPECT_TRUE(desktop.shows("was " + pinned.str(figure)));
  desktop.press("Pin again");
  EXPECT_EQ(desktop.find("nothing").y, desktop.find("Changed").y);
  desktop.key("space");
  desktop.await_frames(1);
  desktop.key("b");
  EXPECT_TRUE(desktop.says("resume first"));
  desktop.press("Clear");
  EXPECT_TRUE(eventually([&] { return places_of("Pin again", desktop.picture()).empty(); }));
}

TEST(Tuning, PageKeysPassOverASceneThatTheDeviceCannotRun) {
  Desktop desktop(tuning_window + Words{"slime-mould"}, {},
                  {{"OPENCL_LAYERS", driver_library()}, {"SUBSTEP_TEST_FAULTS", "no_doubles"}});
  desktop.key("Page_Down");
  EXPECT_TRUE(desktop.shows("wave-tank"));
  EXPECT_THAT(desktop.program().err(), testing::Not(testing::HasSubstr("did not load")));
}

}  // namespace
}  // namespace substep::test
