#pragma once

#include "support/process.hpp"

#include <cstdio>
#include <memory>

namespace substep::test {

/// A headless Chromium with a mouse, driven through its DevTools protocol on a pair of pipes.
class Browser {
 public:
  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Returns once the file has loaded and its scripts have run.
  void open(const std::string& path);
  /// The value of a JavaScript expression, which the page's Content-Security-Policy does not restrict.
  nlohmann::json evaluate(const std::string& expression);

  /// In pixels from the window's top left corner.
  struct Place {
    double x = 0.0;
    double y = 0.0;
  };
  void move(Place to) { mouse("mouseMoved", to, {}); }
  void drag(Place from, Place to, bool with_shift = false);
  void double_click(Place at);
  /// A negative distance is away from the user.
  void scroll_with_ctrl(Place at, double pixels);

  /// The pages' exceptions and errors, such as a refusal by their policy, and their requests for anything but
  /// themselves.
  [[nodiscard]] const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  using Pipe = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  nlohmann::json call(const std::string& method, const nlohmann::json& parameters);
  nlohmann::json receive();
  void mouse(const std::string& type, Place at, nlohmann::json parameters);

  Folder folder_;
  Pipe commands_;
  Pipe answers_;
  Process process_;
  int last_id_ = 0;
  std::string session_;
  bool loaded_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace substep::test
