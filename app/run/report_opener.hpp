#pragma once

#include "platform/helper_program.hpp"
#include "run/notices.hpp"

#include <filesystem>
#include <future>
#include <optional>
#include <system_error>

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
  /// Says what has become of the pages and of the browser. Never waits.
  void poll();
  /// Waits for a page that is being written, and not for the browser.
  void finish();

 private:
  struct Page {
    std::filesystem::path capture;
    std::filesystem::path path;
    std::shared_ptr<HelperProgram> opener;  ///< It may last as long as the browser.
    std::error_code error;                  ///< Why that did not start.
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
