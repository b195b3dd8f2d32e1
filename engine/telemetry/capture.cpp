#include <substep/error.hpp>
#include <substep/telemetry.hpp>

#include "telemetry/capture_format.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <system_error>
#include <thread>

namespace substep {
namespace {

constexpr std::chrono::milliseconds write_interval{250};
constexpr std::size_t most_waiting = 65'536;

std::string last_system_error() {
  return std::generic_category().message(errno);
}

}  // namespace

struct Capture::State {
  void write_until_closed() {
    std::unique_lock lock(mutex);
    for (bool last = false; !last;) {
      last = closed.wait_for(lock, write_interval, [this] { return closing; });
      const std::vector<FrameRecord> records = std::exchange(waiting, {});
      if (failure) continue;

      lock.unlock();
      std::string rows;
      for (const FrameRecord& record : records) rows += capture_row(record);
      std::optional<std::string> reason;
      if (!(file << rows << std::flush)) reason = last_system_error();
      lock.lock();
      failure = reason;
    }
  }

  std::filesystem::path path;
  std::ofstream file;
  std::mutex mutex;
  std::condition_variable closed;
  std::vector<FrameRecord> waiting;
  std::uint64_t frames = 0;
  std::uint64_t dropped = 0;
  std::optional<std::string> failure;
  bool closing = false;
  std::thread writer;
};

Capture::Capture(const std::filesystem::path& path, const Properties& properties) : state_(std::make_unique<State>()) {
  state_->path = path;
  state_->file.open(path, std::ios::binary);
  if (!(state_->file << capture_preamble(properties) << std::flush)) {
    throw InputError(fmt::format("cannot write the capture {}: {}", path.string(), last_system_error()));
  }
  state_->writer = std::thread([this] { state_->write_until_closed(); });
}

Capture::~Capture() {
  close();
}

void Capture::add(const FrameRecord& record) {
  const std::lock_guard lock(state_->mutex);
  if (state_->closing || state_->waiting.size() >= most_waiting) {
    ++state_->dropped;
    return;
  }
  state_->waiting.push_back(record);
  ++state_->frames;
}

void Capture::close() {
  if (!state_->writer.joinable()) return;
  {
    const std::lock_guard lock(state_->mutex);
    state_->closing = true;
  }
  state_->closed.notify_one();
  state_->writer.join();
  state_->file.close();
}

const std::filesystem::path& Capture::path() const {
  return state_->path;
}

std::uint64_t Capture::frames() const {
  return state_->frames;
}

std::optional<std::string> Capture::problem() const {
  const std::lock_guard lock(state_->mutex);
  const std::string file = state_->path.string();
  if (state_->failure) return fmt::format("the capture {} is incomplete: {}", file, *state_->failure);
  if (state_->dropped > 0)
    return fmt::format("the capture {} lacks {} frames: the disk fell behind", file, state_->dropped);
  return std::nullopt;
}

}  // namespace substep
