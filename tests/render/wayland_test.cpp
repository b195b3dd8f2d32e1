// The window, and the whole program, under a real Wayland compositor.

#ifdef SUBSTEP_WAYLAND

#include "support/display_servers.hpp"
#include "surface.hpp"
#include "window/glfw.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

namespace substep::test {
namespace {

// One turn of a frame loop.
void present_or_rest(render::Surface& window) {
  window.poll(Seconds{window.size().empty() ? 0.1 : 0.0});
  if (window.size().empty()) return;
  window.gl().Clear(GL_COLOR_BUFFER_BIT);
  window.swap();
}

bool reaches_size(render::Surface& window, render::Size size) {
  return eventually([&] {
    present_or_rest(window);
    return window.size() == size;
  });
}

// Input wakes a compositor whose screen has gone to sleep.
void jiggle_pointer(const Environment& environment = {}) {
  run_tool({"xdotool", "mousemove", "20", "20", "mousemove", "30", "30"}, environment);
}

TEST(Wayland, TheProgramRunsWithNoPointerAtTheSizeAskedForAtAnyScale) {
  for (const char* scale : {"--scale=1", "--scale=2"}) {
    const Weston weston({scale}, "", nullptr);
    Process program(substep_with({"--particles", "256", "--size", "320x200", "--frames", "5", "--screenshot", "a.png",
                                  "--capture", "a.csv", "--json"}),
                    weston.environment());
    const Result result = program.wait();
    // A new Weston with no pointer has no seat at all, which GLFW 3.4 cannot survive.
    if (std::string_view(glfwGetVersionString()).starts_with("3.4.") && result.status == 1) {
      EXPECT_THAT(result.err, testing::HasSubstr("the Wayland compositor has no input devices"));
      continue;
    }
    ASSERT_TRUE(result.json().contains("steps"));
    EXPECT_EQ(CaptureFile(program.folder() / "a.csv").properties.at("size"), "320x200") << scale;
  }
}

TEST(Wayland, ASwapWaitsForItsFrameAndTheRefreshIsReported) {
  if (!in_second_process()) {
    const XServer host;
    return run_again_in_second_process(Weston({"--scale=2", "--width=320", "--height=200"}, "", &host).environment());
  }
  const auto window = render::open_window("Substep", render::Size{200, 120});
  ASSERT_TRUE(reaches_size(*window, {200, 120}));
  EXPECT_EQ(window->density(), 2.0F);
  EXPECT_EQ(window->refresh_rate(), Hertz{60.0});

  // If swaps wait, the first of three frames has reached the screen by the time the last one's swap returns.
  window->set_swap_interval(1);
  for (int frame = 0; frame < 10; ++frame) {
    const Instant before = host_now();
    present_or_rest(*window);
    present_or_rest(*window);
    present_or_rest(*window);
    const std::optional<Refresh> refresh = window->last_refresh();
    ASSERT_TRUE(refresh && refresh->rate);
    EXPECT_GT(refresh->at, before);
    EXPECT_LT(refresh->at, host_now());
    EXPECT_NEAR(refresh->rate->value, 60.0, 0.001);
  }

  // The answers to those frames are not input, and do not end a rest.
  present_or_rest(*window);
  const Instant asleep = host_now();
  window->poll(Seconds{0.1});
  EXPECT_GE(host_now() - asleep, Seconds{0.1});
}

TEST(Wayland, TheDefaultSizeFitsASmallScreen) {
  if (!in_second_process()) {
    const XServer host;
    return run_again_in_second_process(Weston({"--scale=2", "--width=640", "--height=400"}, "", &host).environment());
  }
  const auto window = render::open_window("Substep", std::nullopt);
  EXPECT_TRUE(reaches_size(*window, {1088, 612})) << window->size().width;  // Of a screen of 1280x800 pixels.
}

TEST(Wayland, FullScreenFillsTheMonitorThatTheWindowIsOn) {
  if (!in_second_process()) {
    const XServer host;
    const Weston weston({"--output-count=2"}, "[output]\nname=X1\nmode=400x300\n[output]\nname=X2\nmode=600x400\n",
                        &host);
    return run_again_in_second_process(weston.environment());
  }
  // Both outputs are windows in the host's corner, and only the second reaches this far. A window opens by the pointer.
  run_tool({"xdotool", "mousemove", "500", "340", "mousemove", "500", "350"});
  const auto window = render::open_window("Substep", render::Size{100, 100});
  ASSERT_TRUE(reaches_size(*window, {100, 100}));
  window->toggle_full_screen();
  EXPECT_TRUE(eventually([&] {
    present_or_rest(*window);
    return window->size().width > 100;
  }));
  EXPECT_EQ(window->size().width, 600);
  window->toggle_full_screen();
  EXPECT_TRUE(reaches_size(*window, {100, 100}));
}

TEST(Wayland, AHiddenWindowIsEmptyUntilItIsShownAgain) {
  if (!in_second_process()) {
    const XServer host;
    return run_again_in_second_process(Weston({"--idle-time=1"}, "", &host).environment());
  }
  const render::Size size{200, 120};
  const auto window = render::open_window("Substep", size);
  const auto wakes = [&] {
    return eventually([&] {
      jiggle_pointer();
      present_or_rest(*window);
      return window->size() == size;
    });
  };
  for (const int interval : {1, 0}) {
    window->set_swap_interval(interval);
    ASSERT_TRUE(wakes());
    ASSERT_TRUE(reaches_size(*window, {})) << "with a swap interval of " << interval;
  }
  EXPECT_TRUE(wakes());
}

TEST(Wayland, TheProgramRestsWhileHiddenAndStillHearsASignal) {
  const XServer host;
  const Weston weston({"--idle-time=1"}, "", &host);
  Process program(substep_with({"--particles", "256", "--size", "200x120", "--capture", "a.csv", "--json"}),
                  weston.environment());
  const auto frames = [&] { return CaptureFile(program.folder() / "a.csv").rows.size(); };
  ASSERT_TRUE(eventually([&] {
    jiggle_pointer(host.environment());
    return std::filesystem::exists(program.folder() / "a.csv") && frames() > 0;
  })) << program.err();
  EXPECT_TRUE(eventually([&] {
    const std::size_t before = frames();
    std::this_thread::sleep_for(Seconds{1.5});
    return frames() == before;
  }));
  program.signal(SIGTERM);
  EXPECT_TRUE(program.wait().json().contains("steps"));
}

}  // namespace
}  // namespace substep::test

#endif
