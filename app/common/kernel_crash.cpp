#include "common/kernel_crash.hpp"

#include "base/text.hpp"
#include "platform/crash.hpp"
#include "platform/desktop.hpp"

#include <fmt/format.h>

#include <list>
#include <mutex>

namespace substep::app {
namespace {

CrashText crash_text_for(const sim::Scene& scene, const sim::UserKernel& kernel) {
  std::vector<std::string> names = kernel.start;
  names.insert(names.end(), kernel.force.begin(), kernel.force.end());
  names.insert(names.end(), kernel.steps.begin(), kernel.steps.end());
  const std::string source = scene.files.empty() ? "--load CHECKPOINT" : shell_word(scene.files.front().string());
  const bool counted = scene.given_count().has_value();
  return {.kernels = fmt::format("{} '{}'", names.size() == 1 ? "the kernel" : "one of the kernels",
                                 printable(join(names, "', '"))),
          .advice = fmt::format("Most likely an index was outside its array. Oclgrind, a slow device that checks every "
                                "access, names the line; give it enough steps to reach the mistake:\n"
                                "  oclgrind --max-errors 1 substep simulate {}{} --steps 2000",
                                printable(source), counted ? "" : " --particles 256")};
}

}  // namespace

void explain_crashes_in(const sim::Scene& scene) {
  const bool built_in = scene.files.empty() && !scene.resumed;
  if (!scene.kernel || built_in) return;
  static std::mutex mutex;
  static std::list<CrashText> texts;  // The handler may be reading an earlier one.
  const std::lock_guard lock(mutex);
  if (texts.size() > 1) texts.pop_front();
  crash_text = &texts.emplace_back(crash_text_for(scene, *scene.kernel));
  if (texts.size() == 1) catch_crashes();
}

std::string advice_on_lost_device(std::string_view error) {
  const CrashText* text = crash_text;
  // NVIDIA's driver has a code of its own for an illegal address.
  const bool lost = error.find("was lost") != std::string_view::npos || error.find("-9999") != std::string_view::npos;
  return text != nullptr && lost ? fmt::format("\nThe device was running {}. {}", text->kernels, text->advice) : "";
}

}  // namespace substep::app
