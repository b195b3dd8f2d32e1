#include "support/desktop.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace substep::test {
namespace {

std::string first_line_of(const Process& process) {
  if (!eventually([&] { return process.out().ends_with('\n'); }))
    throw std::runtime_error("no answer: " + process.err());
  const std::string out = process.out();
  return out.substr(0, out.find('\n'));
}

Environment joined(Environment first, const Environment& second) {
  first.insert(second.begin(), second.end());
  return first;
}

Words once_ready(const Process& window_manager, const Words& command) {
  first_line_of(window_manager);
  return command;
}

}  // namespace

Desktop::Desktop(const Words& arguments, const std::string& config, const Environment& environment)
    : Desktop(Command{Words{"run", "--capture", "run.csv", "--json"} + arguments}, config, environment) {}

Desktop::Desktop(const Command& command, const std::string& config, const Environment& environment)
    : environment_(
          joined(server_.environment(), {{"XDG_CONFIG_HOME", config.empty() ? own_config_.path().string() : config}})),
      window_manager_({"openbox", "--sm-disable", "--startup", "echo ready"}, environment_),
      program_(once_ready(window_manager_, command.program + command.arguments), joined(environment_, environment)) {
  await_frames(3);
  window_ = first_line_of(Process({"xdotool", "search", "--sync", "--name", "^Substep(:|$)"}, environment_));
  tell_window("windowactivate");
}

void Desktop::xdotool(const Words& arguments) const {
  const Result result = Process(Words{"xdotool"} + arguments, environment_).wait();
  EXPECT_EQ(result.status, 0) << result.err;
}

void Desktop::tell_window(const std::string& command, const Words& arguments) const {
  xdotool(Words{command, window_} + arguments);
}

void Desktop::move(Point to) const {
  xdotool({"mousemove", "--window", window_, std::to_string(to.x), std::to_string(to.y)});
  await_frames(2);
}

void Desktop::click(Point at, int button) const {
  move(at);
  xdotool({"click", std::to_string(button)});
  await_frames(2);
}

void Desktop::type(const std::string& text, const std::string& last) const {
  xdotool({"type", "--", text});
  key(last);
  await_frames(2);
}

void Desktop::choose(const std::string& label, const std::string& item) const {
  const Point menu = beside(label);
  click(menu);
  click(find_from(menu.y + 1, item));  // The list opens below the menu, which may show the same word.
}

Point Desktop::find_from(int top, const std::string& label) const {
  xdotool({"mousemove", "--window", window_, "2", "2"});
  std::vector<Point> places;
  const auto found = [&] {
    places = places_of(label, picture());
    std::erase_if(places, [top](Point place) { return place.y < top; });
    return !places.empty();
  };
  if (!eventually(found)) throw std::runtime_error("the window does not show " + label + ": " + program_.err());
  return places.front();
}

Point Desktop::find(const std::string& label) const {
  return find_from(0, label);
}

Point Desktop::find_after(const std::string& anchor, const std::string& label) const {
  return find_from(find(anchor).y, label);
}

// Push, Pull and Stir share one row equally. Labels take up less than half of a row, and controls the rest.
Point Desktop::beside(const std::string& label) const {
  return {(find("Pull").x + find("Stir").x) / 2, find(label).y};
}

int Desktop::controls_right() const {
  const int last = find("Stir").x;
  return last + (last - find("Pull").x) / 2;
}

Point Desktop::on_scene() const {
  const render::Size size = picture().size;
  return {(controls_right() + size.width) / 2, size.height / 2};
}

bool Desktop::shows(const std::string& label) const {
  return eventually([&] { return !places_of(label, picture()).empty(); });
}

bool Desktop::marks(const std::string& change) const {
  return eventually([&] {
    const CaptureFile now = capture();
    return std::any_of(now.rows.begin(), now.rows.end(),
                       [&](const CaptureFile::Row& row) { return row.at("mark").ends_with(change); });
  });
}

void Desktop::drag(Point from, Point to, int button) const {
  move(from);
  xdotool({"mousedown", std::to_string(button)});
  await_frames(2);
  move(to);
  xdotool({"mouseup", std::to_string(button)});
  await_frames(2);
}

CaptureFile Desktop::capture() const {
  std::filesystem::path newest;  // Those that the program names sort after run.csv, and by their time.
  for (const auto& entry : std::filesystem::directory_iterator(program_.folder().path())) {
    if (entry.path().extension() == ".csv") newest = std::max(newest, entry.path());
  }
  return CaptureFile(newest);
}

bool Desktop::reaches(const std::function<bool(const CaptureFile::Row&)>& test) const {
  const auto known = static_cast<std::ptrdiff_t>(capture().rows.size());
  return eventually([&] {
    const CaptureFile now = capture();
    return std::any_of(now.rows.begin() + known, now.rows.end(), test);
  });
}

bool Desktop::says(const std::string& text) const {
  return eventually([&] { return program_.err().find(text) != std::string::npos; });
}

void Desktop::await_frames(std::size_t count) const {
  // Rows are written in batches, and the next batch may hold only frames that were drawn before now.
  for (const std::size_t more : {std::size_t{1}, count}) {
    const std::size_t wanted = capture().rows.size() + more;
    const auto arrived = [&] { return capture().rows.size() >= wanted; };
    if (!eventually([&] { return arrived() || !program_.running(); }) || !arrived()) {
      throw std::runtime_error("the window draws no frames: " + program_.err());
    }
  }
}

nlohmann::json Desktop::quit() {
  key("Escape");
  return program_.wait().json();
}

}  // namespace substep::test
