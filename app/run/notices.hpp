#pragma once

#include <substep/units.hpp>

#include <map>
#include <string>
#include <vector>

namespace substep::app {

struct Notice {
  enum class Tone { plain, success, warning };

  std::string message;
  Tone tone = Tone::warning;
};

/// What the user should know, for the overlay and for standard error.
class Notices {
 public:
  // These are shown for a few seconds.
  void flash(Notice notice);
  /// Something has failed, or is not as the user asked.
  void announce(const std::string& message) { flash({message, Notice::Tone::warning}); }
  /// Something has gone well.
  void confirm(const std::string& message) { flash({message, Notice::Tone::success}); }
  /// Adds a line to the one that is on show, in the window alone.
  void add_hint(const std::string& hint) { announcement_.message += "\n" + hint; }

  /// Shown for long enough to read them all, beside whatever else happens, until the next scene's. They are not
  /// printed.
  void introduce_scene(std::vector<Notice> notices);

  // These are shown for as long as they hold; an empty message ends one. Each new message is printed once.
  /// Something is amiss.
  void set_condition(const std::string& topic, const std::string& message) {
    hold(topic, {message, Notice::Tone::warning});
  }
  /// Something is under way.
  void set_activity(const std::string& topic, const std::string& message) {
    hold(topic, {message, Notice::Tone::plain});
  }

  /// Shown until another replaces it; an empty message ends it.
  void set_error(const std::string& message);

  [[nodiscard]] std::vector<Notice> current() const;
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  void hold(const std::string& topic, const Notice& notice);

  std::string error_;
  Notice announcement_;
  Instant announced_;
  std::vector<Notice> introduction_;
  Instant introduction_ends_;
  std::map<std::string, Notice> conditions_;
  std::vector<std::string> printed_;
};

}  // namespace substep::app
