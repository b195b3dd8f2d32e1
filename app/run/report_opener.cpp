#include "run/report_opener.hpp"

#include "base/output_file.hpp"
#include "platform/desktop.hpp"
#include "report/figures.hpp"

#include <fmt/format.h>

#include <ostream>
#include <system_error>

namespace substep::app {
namespace {

// run.html beside run.csv, or run-2.html if that is taken. It is absolute, so that it cannot pass for an option.
std::filesystem::path unused_page_beside(const std::filesystem::path& capture) {
  std::filesystem::path page = std::filesystem::absolute(capture).replace_filename(capture.stem().string() + ".html");
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(page, ignored); ++number)
    page.replace_filename(fmt::format("{}-{}.html", capture.stem().string(), number));
  return page;
}

}  // namespace

void ReportOpener::offer(const Capture& capture) {
  if (capture == offered_) return;
  offered_ = capture;
  notices_.add_hint("Press O to open the report");
}

ReportOpener::Page ReportOpener::write_and_show(Page page) {
  if (std::error_code ignored; !std::filesystem::exists(page.path, ignored)) {
    // Reading a pipe back would wait for good.
    if (std::filesystem::is_other(page.capture, ignored))
      throw std::runtime_error(page.capture.string() + " is not a file that can be read back");
    std::vector<Figures> captures;
    captures.emplace_back(read_frame_table(page.capture.string(), std::nullopt));
    page.path = unused_page_beside(page.capture);
    write_file(page.path, [&](std::ostream& out) { out << html_report(captures, std::nullopt); });
  }
  try {
    page.opener = open_with_usual_program(page.path);
  } catch (const std::system_error& error) {
    page.error = error.code();
  }
  return page;
}

void ReportOpener::open(const Capture& capture) {
  if (!capture)
    return notices_.announce("no capture has been saved yet; C starts and ends one, and V saves the last 30 s");
  if (writing_.valid()) return;
  const Page page{.capture = *capture, .path = *capture == last_.capture ? last_.path : std::filesystem::path()};
  writing_ = std::async(std::launch::async, write_and_show, page);
  notices_.set_activity("report", "writing the report");
}

void ReportOpener::take_written_page() {
  notices_.set_activity("report", "");
  try {
    last_ = writing_.get();
  } catch (const std::exception& error) {
    return notices_.announce(fmt::format("cannot make the report: {}", error.what()));
  }
  if (!last_.error) {
    if (last_.opener) showing_.push_back(last_);
    return notices_.confirm(fmt::format("opening {} in your browser", last_.path.string()));
  }
  const std::string reason = last_.error == std::errc::no_such_file_or_directory
                                 ? std::string(desktop_words().opener_missing)
                                 : "cannot start: " + last_.error.message();
  notices_.announce(
      fmt::format("{} {}; open {} in a browser yourself", desktop_words().opener, reason, last_.path.string()));
}

void ReportOpener::poll() {
  if (writing_.valid() && writing_.wait_for(Seconds{}) == std::future_status::ready) take_written_page();
  std::erase_if(showing_, [&](const Page& page) {
    const std::optional<bool> opened = page.opener->poll();
    if (opened.has_value() && !*opened)
      notices_.announce(
          fmt::format("{} failed; open {} in a browser yourself", desktop_words().opener, page.path.string()));
    return opened.has_value();
  });
}

void ReportOpener::finish() {
  if (writing_.valid()) take_written_page();
}

}  // namespace substep::app
