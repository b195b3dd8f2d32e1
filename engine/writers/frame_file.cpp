#include <substep/capture.hpp>

#include "base/growing_file.hpp"
#include "writers/formats.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace substep {
namespace {

// A kill loses at most this much of the file, and the disk is not written to in every frame.
constexpr std::chrono::milliseconds write_interval{250};
constexpr std::size_t most_waiting = 400'000;  // Frames and commands together: about 80 MB.

}  // namespace

struct FrameFile::State {
  State(const std::filesystem::path& path, FrameFormat format)
      : encoder(format == FrameFormat::trace ? make_trace_encoder() : make_capture_encoder()),
        file(path, encoder->tail()) {}

  void write_until_closed() {
    std::unique_lock lock(mutex);
    for (bool last = false; !last && !failure;) {
      last = closed.wait_for(lock, write_interval, [this] { return closing; });
      std::vector<FrameRecord> records = std::exchange(waiting, {});
      waiting_weight = 0;

      lock.unlock();
      std::string text;
      for (const FrameRecord& record : std::exchange(records, {})) encoder->append(record, text);
      const std::optional<std::string> reason = text.empty() ? std::nullopt : file.append(std::move(text));
      lock.lock();
      failure = reason;
    }
  }

  std::unique_ptr<FrameEncoder> encoder;
  GrowingFile file;

  std::mutex mutex;
  std::condition_variable closed;
  std::vector<FrameRecord> waiting;
  std::size_t waiting_weight = 0;
  std::uint64_t frames = 0;
  std::uint64_t dropped = 0;
  std::optional<std::string> failure;
  bool closing = false;
  std::thread writer;
};

FrameFile::FrameFile(const std::filesystem::path& path, FrameFormat format, const Properties& properties)
    : state_(std::make_unique<State>(path, format)) {
  state_->failure = state_->file.append(state_->encoder->head(properties));
  state_->writer = std::thread([this] { state_->write_until_closed(); });
}

FrameFile::~FrameFile() {
  close();
}

void FrameFile::add(const FrameRecord& record) {
  State& s = *state_;
  const std::lock_guard lock(s.mutex);
  if (s.closing || s.failure || s.waiting_weight >= most_waiting) {
    ++s.dropped;
    return;
  }
  s.waiting.push_back(record);
  s.waiting_weight += 2 + record.commands.size() + record.calls.size();
  ++s.frames;
}

void FrameFile::close() {
  if (!state_->writer.joinable()) return;
  {
    const std::lock_guard lock(state_->mutex);
    state_->closing = true;
  }
  state_->closed.notify_one();
  state_->writer.join();
  state_->file.close();
}

const std::filesystem::path& FrameFile::path() const {
  return state_->file.path();
}

const std::optional<std::filesystem::path>& FrameFile::earlier_file() const {
  return state_->file.earlier_file();
}

std::uint64_t FrameFile::frames() const {
  return state_->frames;
}

std::optional<std::string> FrameFile::problem() const {
  const std::lock_guard lock(state_->mutex);
  if (state_->failure) return fmt::format("{} is incomplete: {}", path().string(), *state_->failure);
  if (state_->dropped > 0) return fmt::format("{} lacks some frames: the disk fell behind", path().string());
  return std::nullopt;
}

}  // namespace substep
