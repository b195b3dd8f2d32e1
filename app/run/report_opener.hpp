#pragma once

#include "run/notices.hpp"

#include <filesystem>
#include <future>
#include <optional>

#include <sys/types.h>

namespace substep::app {

/// Writes the report of a capture beside it, on another thread, and shows it in the user's browser.
class ReportOpener {
 public:
  using Capture = std::optional<std::filesystem::path>;

  explicit ReportOpener(Notices& notices) : notices_(notices) {}

  /// Tells the user how to open the report of `capture`, once for each.
  void offer(const Capture& capture);
  /// Does nothing while another is being written.
  void open(const Capture& capture);
  /// Says what has become of the pages and of xdg-open. Never waits.
  void poll();
  /// Waits for a page that is being written, and not for the browser.
  void finish();

 private:
  struct Page {
    std::filesystem::path capture;
    std::filesystem::path path;
    pid_t opener = 0;  ///< xdg-open's process, which may last as long as the browser.
    int error = 0;     ///< Why that did not start, as a value of errno.
  };

  [[nodiscard]] static Page write_and_show(Page page);
  void take_written_page();

  Notices& notices_;
  Capture offered_;
  std::future<Page> writing_;
  Page last_;
  std::vector<Page> showing_;
};

}  // namespace substep::app
