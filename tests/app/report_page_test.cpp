// The HTML report in a browser, and the window's offer to open it.

#include "support/browser.hpp"
#include "support/desktop.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace substep::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

// At 50 Hz from 2 s on. One frame in a hundred is late, and takes 45.5 ms and then 0.01 ms more each time.
std::string capture_with_spikes(int frames, const std::string& text) {
  std::string rows = fmt::format(
      "# substep-capture 1\n# scene: {}\ntime_s,frame_ms,target_ms,steps,sim_ms,latency_ms,cause,why,mark,commands\n",
      text);
  for (int frame = 1; frame <= frames; ++frame) {
    const int spike = frame / 100;
    const std::string late = fmt::format("{:.2f},20,8,16,12.5,drawing,Spike {} {},", 45.5 + 0.01 * spike, spike, text);
    rows += fmt::format("{:.2f},{}{}\n", 2 + 0.02 * frame, frame % 100 == 0 ? late : "20,20,8,16,12.5,,,",
                        frame == 150 ? fmt::format("{0},{0}: n=1 run=1", text) : "");
  }
  return rows;
}

Browser::Place place_of(Browser& browser, int plot, double time_s) {
  const nlohmann::json place =
      browser.evaluate(fmt::format("(({{area, graph}}) => {{ const box = area.getBoundingClientRect(); return [box.x + "
                                   "graph.toDomXCoord({}), box.y + 40]; }})"
                                   "(timelines[0].plots[{}])",
                                   time_s, plot));
  return {place[0], place[1]};
}

std::string details_at(Browser& browser, int plot, double time_s) {
  browser.move(place_of(browser, plot, time_s));
  return browser.evaluate("document.querySelector('.details:not([hidden])')?.innerText ?? ''");
}

void expect_every_plot_to_show(Browser& browser, double from_s, double to_s, double tolerance_s) {
  const nlohmann::json ranges = browser.evaluate("timelines[0].plots.map(({graph}) => graph.xAxisRange())");
  ASSERT_EQ(ranges.size(), 4U);
  for (const nlohmann::json& range : ranges) EXPECT_EQ(range, ranges[0]);
  EXPECT_NEAR(ranges[0][0], from_s, tolerance_s);
  EXPECT_NEAR(ranges[0][1], to_s, tolerance_s);
}

TEST(ReportPage, ZoomsAndShowsAFramesDetailsAndUsersTextStaysText) {
  const Folder folder;
  const std::string markup = "</script><script>document.title='ran'</script><!--<img src=x>@plots@";
  ASSERT_EQ(run_substep({"report", folder.write("a.csv", capture_with_spikes(500, markup)),
                         folder.write("<b>.csv", capture_with_spikes(20'000, "")), "--html", folder / "a.html"})
                .status,
            0);
  EXPECT_LT(std::filesystem::file_size(folder / "a.html"), 400'000U);
  EXPECT_THAT(read_file(folder / "a.html"), testing::ContainsRegex("@license[^\n]*dygraphs"));
  Browser browser;
  browser.open(folder / "a.html");
  const std::string text = browser.evaluate("document.body.innerText");
  for (const std::string& part : Words{markup, "<b>.csv", "Settings that changed", "points", "Between changes"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(text, testing::Not(testing::ContainsRegex("nan|NaN|undefined")));
  EXPECT_THAT(browser.evaluate("document.querySelector('section').innerText"), HasSubstr("5 of 500 frames were late"));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('.plot:has(canvas)').length"), 9);

  browser.evaluate("document.querySelector('.timeline').scrollIntoView()");
  const std::string late = details_at(browser, 2, 6.0);
  for (const std::string& part : Words{"At 6.000 s", "late: drawing", "45.52 ms", "12.50 ms", "Spike 2 " + markup})
    EXPECT_THAT(late, HasSubstr(part));
  EXPECT_THAT(details_at(browser, 0, 5.0), HasSubstr("Changed: " + markup));

  browser.drag(place_of(browser, 1, 5.5), place_of(browser, 1, 6.5));
  expect_every_plot_to_show(browser, 5.5, 6.5, 0.03);
  EXPECT_THAT(details_at(browser, 0, 6.02), testing::AllOf(HasSubstr("At 6.020 s"), testing::Not(HasSubstr("late:"))));
  EXPECT_EQ(place_of(browser, 0, 6.4).x, place_of(browser, 3, 6.4).x);
  browser.drag(place_of(browser, 3, 6.25), place_of(browser, 3, 5.75), true);
  expect_every_plot_to_show(browser, 6.0, 7.0, 0.03);
  browser.double_click(place_of(browser, 0, 6.5));
  expect_every_plot_to_show(browser, 2.0, 12.0, 0.1);
  browser.evaluate("document.querySelector('[data-time=\"8\"]').click()");
  expect_every_plot_to_show(browser, 7.2, 8.8, 0.01);
  browser.scroll_with_ctrl(place_of(browser, 0, 8.0), -100.0);
  ASSERT_TRUE(eventually([&] { return browser.evaluate("timelines[0].view[0]") > 7.3; }));
  expect_every_plot_to_show(browser, 7.5, 8.5, 0.03);

  EXPECT_EQ(browser.evaluate("document.title + document.scripts.length + document.images.length"), "Substep report30");
  EXPECT_THAT(browser.complaints(), IsEmpty());
  browser.evaluate("document.body.appendChild(document.createElement('script')).text = 'document.title = \"ran\"'");
  EXPECT_EQ(browser.evaluate("document.title"), "Substep report");
}

TEST(ReportPage, OverAnHourIsThinnedAndLosesNoSpike) {
  // 72 minutes at 60 Hz. The spikes are a long frame with a shorter late one beside it, and a peak of latency alone.
  const std::map<int, const char*> spikes{{100'001, "90,5"}, {100'002, "30,5"}, {200'003, "16,70"}};
  std::string rows = "# fps: 60\nframe_ms,latency_ms\n";
  for (int frame = 0; frame < 260'000; ++frame) {
    const char* usual = frame % 2 == 0 ? "16,5" : "17,6";
    rows.append(spikes.contains(frame) ? spikes.at(frame) : usual).push_back('\n');
  }
  const Folder folder;
  ASSERT_EQ(run_substep({"report", folder.write("a.csv", rows), "--html", folder / "a.html"}).status, 0);
  EXPECT_LT(std::filesystem::file_size(folder / "a.html"), 2'000'000U);
  Browser browser;
  browser.open(folder / "a.html");
  EXPECT_THAT(browser.evaluate("document.body.innerText"), HasSubstr("Of 260,000 frames, the plots keep"));
  EXPECT_EQ(browser.evaluate("timelines[0].plots.map(({graph}) => Math.max(...Array.from({length: graph.numRows()}, "
                             "(_, row) => graph.getValue(row, 1))))"),
            (nlohmann::json{90, 70}));
  EXPECT_THAT(details_at(browser, 0, 1650.1), HasSubstr("90.00 ms"));
  browser.evaluate("document.querySelector('[data-time]').click()");
  EXPECT_THAT(details_at(browser, 0, 1650.136), HasSubstr("30.00 ms"));
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST(ReportPage, TheWindowOpensThatOfTheLastCapture) {
  const Folder programs;
  // The PATH has no real xdg-open, and only the linker that PoCL needs.
  ASSERT_EQ(Process({"sh", "-c", R"sh(ln -s "$(command -v ld)" "$0")sh", programs / "ld"}).wait().status, 0);
  Desktop desktop({"plummer", "--particles", "256", "--size", "640x480", "--fps", "15"}, {},
                  {{"PATH", programs.path()}});
  const auto install_opener = [&](const std::string& script) {
    std::filesystem::permissions(programs.write("xdg-open", "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
  };
  const Folder& folder = desktop.program().folder();
  folder.write("run.html", "the user's own");
  desktop.key("o");
  EXPECT_TRUE(desktop.says("no capture has been saved yet"));

  desktop.key("c");  // Ends the capture that the command line began.
  ASSERT_TRUE(desktop.says("frames to run.csv"));
  desktop.key("c");  // The mouse waits for recorded frames.
  desktop.press("Open report");
  const std::string page = std::filesystem::canonical(folder.path()) / "run-2.html";
  ASSERT_TRUE(desktop.says("xdg-open is not on the PATH (it comes with xdg-utils); open " + page));
  EXPECT_THAT(read_file(page), HasSubstr(R"(<span class="file">run.csv</span>)"));
  EXPECT_EQ(read_file(folder / "run.html"), "the user's own");

  install_opener(R"sh(echo noise; echo "$# $1" >>"$0.log")sh");
  desktop.key("o");
  ASSERT_TRUE(desktop.says("opening " + page));
  ASSERT_TRUE(eventually([&] { return read_file(programs / "xdg-open.log") == "1 " + page + "\n"; }));
  install_opener("exit 3");
  desktop.key("o");
  EXPECT_TRUE(desktop.says("xdg-open failed; open " + page));
  EXPECT_EQ(desktop.quit()["scene"], "plummer");  // The opener's output is not among ours.
}

}  // namespace
}  // namespace substep::test
