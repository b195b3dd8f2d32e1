#pragma once

#include "support/display_servers.hpp"
#include "support/labels.hpp"
#include "support/process.hpp"

namespace substep::test {

/// `substep run` in a real window, on an X server and a window manager of its own, with a mouse and keys.
class Desktop {
 public:
  /// Returns once the window has drawn frames. They are recorded, whatever else `arguments` ask.
  /// Settings are kept under `config`, or else in a new folder.
  explicit Desktop(const Words& arguments, const std::string& config = {}, const Environment& environment = {});
  /// A command other than `run`, which must write a capture in its folder.
  struct Command {
    Words arguments;
    Words program{substep_program()};
  };
  explicit Desktop(const Command& command, const std::string& config = {}, const Environment& environment = {});

  void xdotool(const Words& arguments) const;
  /// Sends an xdotool command, such as windowsize, to the window.
  void tell_window(const std::string& command, const Words& arguments = {}) const;
  void key(const std::string& name) const { xdotool({"key", name}); }
  // These wait for recorded frames between their parts, since the overlay reads the mouse once a frame.
  void move(Point to) const;
  void click(Point at, int button = 1) const;
  void press(const std::string& label) const { click(find(label)); }
  /// Opens the menu that `label` names, and presses `item` in it.
  void choose(const std::string& label, const std::string& item) const;
  /// Types `text`, and presses the key `last`.
  void type(const std::string& text, const std::string& last = "Return") const;
  /// Button 1 is the left, 2 the middle and 3 the right.
  void drag(Point from, Point to, int button = 1) const;
  /// Drops a file on the window, as a file manager does.
  void drop(const std::string& path) const;

  /// What the window shows now.
  [[nodiscard]] render::Image picture() const;
  /// The middle of the topmost `label`, waiting for one. The mouse first leaves, so that no tooltip is in the way.
  [[nodiscard]] Point find(const std::string& label) const;
  /// The same, of the first `label` that is level with `anchor` or below it.
  [[nodiscard]] Point find_after(const std::string& anchor, const std::string& label) const;
  /// A point on the slider or the menu that `label` names, in the panel of controls.
  [[nodiscard]] Point beside(const std::string& label) const;
  /// Where the rows of that panel end, in pixels from the left.
  [[nodiscard]] int controls_right() const;
  /// The middle of the window, from there rightwards.
  [[nodiscard]] Point on_scene() const;
  /// Whether `label` is on show, waiting for it. The mouse stays where it is.
  [[nodiscard]] bool shows(const std::string& label) const;
  /// Whether a frame's record notes `change`, waiting for one.
  [[nodiscard]] bool marks(const std::string& change) const;

  [[nodiscard]] Process& program() { return program_; }
  /// The newest capture in the program's folder.
  [[nodiscard]] CaptureFile capture() const;
  /// Whether a frame from now on passes `test`, waiting for one.
  [[nodiscard]] bool reaches(const std::function<bool(const CaptureFile::Row&)>& test) const;
  /// Whether the program prints `text` on standard error, waiting for it.
  [[nodiscard]] bool says(const std::string& text) const;
  void await_frames(std::size_t count) const;
  /// Presses Escape, and returns the summary.
  nlohmann::json quit();

 private:
  [[nodiscard]] Point find_from(int top, const std::string& label) const;

  XServer server_;
  Folder own_config_;
  Environment environment_;
  Process window_manager_;
  Process program_;
  std::string window_;
};

}  // namespace substep::test
