#include "run/notices.hpp"

#include "common/scene_setup.hpp"

#include <algorithm>

namespace substep::app {
namespace {

constexpr Seconds announcement_time{6.0};  // Enough to read two lines.
// A condition whose figures keep changing must not flood standard error.
constexpr std::size_t most_printed = 32;

}  // namespace

void Notices::flash(Notice notice) {
  announcement_ = std::move(notice);
  announced_ = host_now();
  say(announcement_.message);
}

void Notices::introduce_scene(std::vector<Notice> notices) {
  introduction_ = std::move(notices);
  introduction_ends_ = host_now() + announcement_time * static_cast<double>(introduction_.size() + 1);
}

void Notices::set_error(const std::string& message) {
  error_ = message;
  if (!message.empty()) say(message);
}

void Notices::hold(const std::string& topic, const Notice& notice) {
  const std::string& message = notice.message;
  if (message.empty()) {
    conditions_.erase(topic);
    return;
  }
  conditions_[topic] = notice;
  if (printed_.size() < most_printed && std::find(printed_.begin(), printed_.end(), message) == printed_.end()) {
    printed_.push_back(message);
    say(message);
  }
}

std::vector<Notice> Notices::current() const {
  std::vector<Notice> messages = host_now() < introduction_ends_ ? introduction_ : std::vector<Notice>();
  for (const auto& [topic, notice] : conditions_) messages.push_back(notice);
  if (!announcement_.message.empty() && host_now() - announced_ < announcement_time) messages.push_back(announcement_);
  return messages;
}

}  // namespace substep::app
