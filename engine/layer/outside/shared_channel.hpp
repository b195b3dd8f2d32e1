#pragma once

#include "layer/channel.hpp"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace substep::layer {

/// The channel's memory, and what a program needs in order to reach it. It leaves nothing behind, even after a kill.
class SharedChannel {
 public:
  SharedChannel();
  SharedChannel(const SharedChannel&) = delete;
  SharedChannel& operator=(const SharedChannel&) = delete;
  ~SharedChannel();

  [[nodiscard]] Channel& channel() const { return *channel_; }
  /// As ProgramRecording::variables.
  [[nodiscard]] std::vector<std::string> variables(const std::filesystem::path& library);

 private:
  Channel* channel_ = nullptr;
  struct Files;
  std::unique_ptr<Files> files_;
};

[[nodiscard]] bool process_exists(std::int32_t process);

}  // namespace substep::layer
