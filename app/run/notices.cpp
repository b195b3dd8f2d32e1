#include "run/notices.hpp"

#include "common/scene_setup.hpp"

#include <algorithm>

namespace substep::app {
namespace {

constexpr Seconds announcement_time{6.0};
constexpr std::size_t most_printed = 32;

}  // namespace

void Notices::announce(const std::string& message) {
  announcement_ = message;
  announced_ = host_now();
  say(message);
}

void Notices::set_error(const std::string& message) {
  error_ = message;
  if (!message.empty()) say(message);
}

void Notices::set_condition(const std::string& topic, const std::string& message) {
  if (message.empty()) {
    conditions_.erase(topic);
    return;
  }
  conditions_[topic] = message;
  if (printed_.size() < most_printed && std::find(printed_.begin(), printed_.end(), message) == printed_.end()) {
    printed_.push_back(message);
    say(message);
  }
}

std::vector<std::string> Notices::current() const {
  std::vector<std::string> messages;
  for (const auto& [topic, message] : conditions_) messages.push_back(message);
  if (!announcement_.empty() && host_now() - announced_ < announcement_time) messages.push_back(announcement_);
  return messages;
}

}  // namespace substep::app
