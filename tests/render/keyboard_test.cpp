// Shortcuts under other keyboard layouts, pressed by their places on a real X server.

#include "support/display_servers.hpp"
#include "surface.hpp"

#include <gmock/gmock.h>

namespace substep::test {
namespace {

// X's codes for places, named for what a US keyboard has there.
const std::map<char, std::string> place_codes{{'1', "10"}, {'3', "12"}, {'6', "15"}, {'7', "16"}, {'-', "20"},
                                              {'q', "24"}, {'e', "26"}, {'r', "27"}, {'t', "28"}, {'y', "29"},
                                              {'o', "32"}, {'f', "41"}, {';', "47"}, {'m', "58"}, {',', "59"},
                                              {'.', "60"}, {'/', "61"}, {' ', "65"}};

// The keys that the window reports for presses at `places`, in which ^ holds Shift for the next.
std::string keys_for(render::Surface& window, const std::string& places) {
  Words command{"xdotool", "key"};
  std::string held;
  for (const char place : places) {
    if (place == '^') held = "50+";
    if (place != '^') command.push_back(std::exchange(held, "") + place_codes.at(place));
  }
  run_tool(command + Words{"Escape"});
  std::string keys;
  EXPECT_TRUE(eventually([&] {
    for (const render::Key key : window.poll(Seconds{0.01})) {
      if (key == render::Key::escape) return true;
      if (key < render::Key::escape) keys += static_cast<char>(key);
    }
    return false;
  }));
  return keys;
}

std::string keys_for(render::Surface& window, const Words& layout, const std::string& places) {
  run_tool(Words{"setxkbmap"} + layout);
  return keys_for(window, places);
}

TEST(Keyboard, ShortcutsFollowTheLabelsOnTheKeys) {
  if (!in_second_process()) return run_again_in_second_process(XServer().environment());
  const auto window = render::open_window("Substep", render::Size{200, 120});
  // The first key from xdotool gives the server a new keyboard, whose layout is not the one that was set.
  run_tool({"xdotool", "mousemove", "50", "50", "key", "Shift_L"});

  EXPECT_EQ(keys_for(*window, {"us"}, "rm.1/^/^r "), "RM.1//R ");
  EXPECT_EQ(keys_for(*window, {"fr"}, "q;m"), "AM,");
  EXPECT_EQ(keys_for(*window, {"fr"}, "136^1"), "1361");
  EXPECT_EQ(keys_for(*window, {"fr"}, "^,^m"), "./");  // The full stop and the question mark.
  EXPECT_EQ(keys_for(*window, {"de"}, "y/^-;."), "Z-/.");
  EXPECT_EQ(keys_for(*window, {"us", "-variant", "dvorak"}, "ryoe."), "PFR.V");
  EXPECT_EQ(keys_for(*window, {"fr", "-variant", "bepo"}, "t/"), "F");  // The first is an accented letter, and no T.
  EXPECT_EQ(keys_for(*window, {"ru", "-variant", ""}, "rmf1/^7"), "RMF1./");
  EXPECT_EQ(keys_for(*window, {"gr"}, "rt"), "RT");
}

#ifdef SUBSTEP_WAYLAND
TEST(Keyboard, ShortcutsFollowTheLabelsOnWaylandToo) {
  if (!in_second_process()) {
    const XServer host;
    run_tool({"setxkbmap", "fr"}, host.environment());  // Weston takes its host's layout.
    return run_again_in_second_process(Weston({}, "", &host).environment());
  }
  run_tool({"xdotool", "mousemove", "50", "50"});
  const auto window = render::open_window("Substep", render::Size{200, 120});
  EXPECT_EQ(keys_for(*window, "q;136^,^m"), "AM136./");
}
#endif

}  // namespace
}  // namespace substep::test
