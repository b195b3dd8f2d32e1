#include "base/csv_cell.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "report/frame_table.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <ostream>

namespace substep::app {
namespace {

// PresentMon's first dialect, which the most tools accept. Where it is not known when a frame reached the display,
// the present stands in for that.
void write_presentmon(const FrameTable& table, std::ostream& out) {
  out << "Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,Dropped,TimeInSeconds,"
         "msInPresentAPI,msBetweenPresents,AllowsTearing,PresentMode,msUntilRenderComplete,msUntilDisplayed,"
         "msBetweenDisplayChange\n";
  const std::string application = as_cell(table.property("application").value_or("substep"));
  const int interval = table.property("vsync") == "on" ? 1 : 0;
  for (const TableFrame& frame : table.frames) {
    if (std::isnan(frame.frame_ms)) continue;
    out << fmt::format("{0},1,0x0000000000000001,Other,{1},0,0,{2:.6f},{3:.4f},{4:.4f},0,Other,0,{5:.4f},{6:.4f}\n",
                       application, interval, frame.time_s, std::fmax(frame.present_ms, 0.0F), frame.frame_ms,
                       std::fmax(frame.to_screen_ms, 0.0F), frame.seen_ms());
  }
}

void write_mangohud(const FrameTable& table, std::ostream& out) {
  const auto text = [&](const char* key) { return as_cell(table.property(key).value_or("")); };
  out << "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n"
      << fmt::format(",,{},0,,{},\n", text("device"), text("driver"))
      << "fps,frametime,cpu_load,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,gpu_vram_used,gpu_power,"
         "ram_used,swap_used,process_rss,elapsed\n";
  for (const TableFrame& frame : table.frames) {
    if (!(frame.frame_ms > 0.0)) continue;
    out << fmt::format("{:.4f},{:.4f},0,0,0,0,0,0,0,0,0,0,0,{:.0f}\n", 1000.0 / frame.frame_ms, frame.frame_ms,
                       1e9 * frame.time_s);
  }
}

}  // namespace

void check_export_format(const std::string& format) {
  if (format == "presentmon" || format == "mangohud") return;
  throw InputError(fmt::format("--export takes presentmon or mangohud and then a file, not '{}'", excerpt(format)));
}

void export_frames(const FrameTable& table, const std::string& format, const std::string& path) {
  write_file(path,
             [&](std::ostream& out) { (format == "presentmon" ? write_presentmon : write_mangohud)(table, out); });
}

}  // namespace substep::app
