#pragma once

#include "support/process.hpp"

namespace substep::test {

/// An X server with no window manager, which gives the keys to the window under the pointer.
class XServer {
 public:
  XServer();

  /// For its clients.
  [[nodiscard]] const Environment& environment() const { return environment_; }

 private:
  Process server_;
  Environment environment_;
};

/// The Wayland compositor, drawing in software.
class Weston {
 public:
  /// `settings` are added to its weston.ini. With a `host`, its outputs are windows there, and it has a pointer and a
  /// keyboard. With none, it has neither.
  Weston(const Words& options, const std::string& settings, const XServer* host);

  /// For its clients. It gives them a GLFW that is built for Wayland, and still names the host, for xdotool.
  [[nodiscard]] const Environment& environment() const { return environment_; }

 private:
  Folder folder_;
  Environment environment_;
  Process compositor_;
};

/// Runs a program, such as xdotool, which must succeed.
void run_tool(const Words& command, const Environment& environment = {});

// A test that opens a window itself needs its display, and perhaps another GLFW, from the start of its process. So it
// starts a server, and then runs again in a second process.
[[nodiscard]] bool in_second_process();
/// Fails the test if it fails there.
void run_again_in_second_process(Environment environment);

}  // namespace substep::test
