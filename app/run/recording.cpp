#include "run/recording.hpp"

#include "base/text.hpp"
#include "common/local_time.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace substep::app {
namespace {

constexpr Seconds recent_length{30.0};       // Time to notice a hitch and press V.
constexpr std::size_t most_recent = 30'000;  // 30 seconds at 1,000 Hz.
constexpr std::size_t most_closing = 4;  // Each holds a thread and its frames, so a slow disk must not pile them up.

}  // namespace

// A file that is still being made is not there yet, so names within one second are counted too.
std::string Recording::unused_stem() {
  const std::string time = capture_stem(local_time_now());
  if (std::exchange(last_stem_, time) != time) copies_ = 0;
  for (std::error_code ignored;;) {
    std::string stem = ++copies_ == 1 ? time : fmt::format("{}_{}", time, copies_);
    if (!std::filesystem::exists(stem + ".csv", ignored) && !std::filesystem::exists(stem + ".json", ignored))
      return stem;
  }
}

void Recording::start(const Paths& paths, const Properties& properties) {
  first_frame_.reset();
  if (paths.capture) files_.emplace_back(*paths.capture, FrameFormat::capture, properties);
  if (paths.trace) files_.emplace_back(*paths.trace, FrameFormat::trace, properties);
  for (const FrameFile& file : files_) {
    if (!file.earlier_file()) continue;
    notices_.flash({fmt::format("kept the earlier {} as {}", file.path().string(), file.earlier_file()->string()),
                    Notice::Tone::plain});
  }
}

void Recording::stop() {
  if (files_.empty()) return;
  closing_.push_back(std::async(std::launch::async, [files = std::exchange(files_, Files())]() mutable {
    for (FrameFile& file : files) file.close();
    return std::move(files);
  }));
}

void Recording::toggle(const Properties& properties) {
  if (!files_.empty()) return stop();
  try {
    start({.capture = unused_stem() + ".csv"}, properties);
  } catch (const Error& error) {
    notices_.announce(error.what());
    complete_ = false;
  }
}

void Recording::save_recent(Properties properties) {
  if (closing_.size() >= most_closing) return notices_.announce("earlier recordings are still being saved");
  const auto save = [stem = unused_stem(), properties = std::move(properties), frames = recent_] {
    Files files;
    files.emplace_back(stem + ".json", FrameFormat::trace, properties);
    files.emplace_back(stem + ".csv", FrameFormat::capture, properties);
    for (FrameFile& file : files) {
      for (const auto& record : frames) file.add(*record);
      file.close();
    }
    return files;
  };
  closing_.push_back(std::async(std::launch::async, save));
}

void Recording::add(const FrameRecord& record) {
  recent_.push_back(std::make_shared<const FrameRecord>(record));
  while (recent_.size() > most_recent || record.time - recent_.front()->time > recent_length) recent_.pop_front();

  if (files_.empty()) return;
  for (FrameFile& file : files_) file.add(record);
  last_frame_ = record.time;
  if (!first_frame_) first_frame_ = record.begun;
  if (length_ && elapsed() >= length_) stop();
}

std::optional<Seconds> Recording::elapsed() const {
  if (files_.empty()) return std::nullopt;
  return last_frame_ - first_frame_.value_or(last_frame_);
}

void Recording::report(std::future<Files> closing) {
  try {
    for (const File& file : closing.get()) {
      const std::optional<std::string> problem = file.problem();
      complete_ = complete_ && !problem;
      if (problem) {
        notices_.announce(*problem);
      } else {
        notices_.confirm(fmt::format("saved {} frames to {}", with_commas(file.frames()), file.path().string()));
        if (file.format == FrameFormat::capture && file.frames() > 0) last_capture_ = file.path();
      }
    }
  } catch (const Error& error) {
    notices_.announce(error.what());
    complete_ = false;
  }
}

void Recording::poll() {
  std::optional<std::string> problem;
  for (const FrameFile& file : files_) problem = problem ? problem : file.problem();
  notices_.set_condition("recording", problem ? *problem + "; the run goes on" : "");
  for (; !closing_.empty() && closing_.front().wait_for(Seconds{}) == std::future_status::ready; closing_.pop_front()) {
    report(std::move(closing_.front()));
  }
}

bool Recording::finish() {
  stop();
  for (std::future<Files>& closing : std::exchange(closing_, {})) report(std::move(closing));
  return complete_;
}

}  // namespace substep::app
