#pragma once

#include "run/notices.hpp"

#include <substep/capture.hpp>

#include <deque>
#include <future>
#include <list>
#include <memory>

namespace substep::app {

/// The captures and traces of a run, and the recent frames that can still be saved. It says what it has saved where.
class Recording {
 public:
  struct Paths {
    std::optional<std::string> capture;
    std::optional<std::string> trace;
  };

  Recording(Notices& notices, std::optional<Seconds> length) : notices_(notices), length_(length) {}

  /// Throws InputError if a file cannot be opened.
  void start(const Paths& paths, const Properties& properties);
  // These two make files in the current folder, named by the time.
  void toggle(const Properties& properties);
  void save_recent(Properties properties);
  void set_length(std::optional<Seconds> length) { length_ = length; }

  void add(const FrameRecord& record);
  /// Reports on the files that are open or being closed. Never waits.
  void poll();
  /// Closes everything. Returns whether every file is complete.
  bool finish();

  /// The newest capture that has been saved whole.
  [[nodiscard]] const std::optional<std::filesystem::path>& last_capture() const { return last_capture_; }
  /// Empty unless recording.
  [[nodiscard]] std::optional<Seconds> elapsed() const;
  [[nodiscard]] std::optional<Seconds> length() const { return length_; }

 private:
  struct File : FrameFile {
    File(const std::filesystem::path& name, FrameFormat kind, const Properties& properties)
        : FrameFile(name, kind, properties), format(kind) {}
    FrameFormat format;
  };
  using Files = std::list<File>;

  void stop();
  void report(std::future<Files> closing);

  Notices& notices_;
  std::optional<Seconds> length_;
  Files files_;
  std::optional<Seconds> first_frame_;
  Seconds last_frame_{};
  std::deque<std::future<Files>> closing_;
  std::deque<std::shared_ptr<const FrameRecord>> recent_;
  std::optional<std::filesystem::path> last_capture_;
  std::string last_stem_;
  int copies_ = 0;
  bool complete_ = true;

  [[nodiscard]] std::string unused_stem();
};

}  // namespace substep::app
