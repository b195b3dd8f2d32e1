#pragma once

#include <substep/capture.hpp>
#include <substep/opencl.hpp>

#include <deque>
#include <functional>

namespace substep {

struct RecorderOptions {
  std::optional<std::filesystem::path> capture;
  std::optional<std::filesystem::path> trace;
  Properties properties;
  Hertz rate{60.0};  ///< What a frame is late against.
  /// Gets each frame's record, inside end_frame() or close(), once its commands have finished.
  std::function<void(const FrameRecord&)> on_frame;
};

/// Times the OpenCL commands of a program that has its own loop. It needs no Pacer and no OpenGL, never blocks before
/// close(), and never flushes. Create queues with CL_QUEUE_PROFILING_ENABLE, or commands are timed only by the host.
///
///     substep::Recorder recorder({.capture = "run.csv", .trace = "run.json"});
///     clEnqueueWriteBuffer(queue, input, CL_FALSE, 0, bytes, data, 0, nullptr, recorder.event("upload", bytes));
///     recorder.add("blur", an_event_that_you_have);
///     recorder.end_frame();
///
/// Commands may be added from any thread. The other calls come from one.
class Recorder {
 public:
  /// Stands for the `event` argument of one enqueue. It times the call, and records the command as its statement ends.
  class Event {
   public:
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    ~Event();
    operator cl_event*() { return &event_; }  // NOLINT(google-explicit-constructor)

   private:
    friend Recorder;
    Event(Recorder& recorder, std::string_view name, std::uint64_t bytes)
        : recorder_(recorder), name_(name), bytes_(bytes) {}

    Recorder& recorder_;
    std::string name_;
    std::uint64_t bytes_;
    cl_event event_ = nullptr;
    Instant called_ = host_now();
  };

  /// Throws InputError if a file cannot be opened.
  explicit Recorder(RecorderOptions options = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  [[nodiscard]] Event event(std::string_view name, std::uint64_t bytes = 0) { return {*this, name, bytes}; }
  /// Records a command that has just been enqueued. The event stays the caller's to release.
  /// With `called`, the time just before the enqueue, the call is timed too.
  void add(std::string_view name, cl_event event, std::uint64_t bytes = 0, std::optional<Instant> called = {});
  /// Notes a change in this frame's record.
  void mark(std::string_view change);
  /// Ends one turn of the program's loop, however many commands that had. A program that has not called it within
  /// 65,536 commands, or by close(), gets a record with no frame time for every 4,096.
  void end_frame();
  /// Waits for the recorded commands, delivers every record, and closes the files. A command that another thread adds
  /// meanwhile comes too late for the files, and its record is delivered by the next close() or the destructor.
  void close();

  /// The most recent records, oldest first.
  [[nodiscard]] const std::deque<FrameRecord>& history() const;
  [[nodiscard]] PacingSummary summary() const;
  /// Why the record is incomplete, if it is.
  [[nodiscard]] std::optional<std::string> problem() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
