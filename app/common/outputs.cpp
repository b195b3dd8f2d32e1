#include "common/outputs.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "common/scene_setup.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace substep::app {
namespace {

namespace fs = std::filesystem;

// Links and other spellings of a path count. A pipe or a device may be named any number of times.
bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  const auto full = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path, ignored), ignored); };
  return !fs::is_other(one, ignored) && (fs::equivalent(one, other, ignored) || full(one) == full(other));
}

void check_name(const Output& output, const fs::path& path) {
  constexpr std::array<std::string_view, 6> vague{"", ".txt", ".dat", ".out", ".log", ".tmp"};
  constexpr std::array<std::string_view, 3> sources{".toml", ".cl", ".h"};
  const std::string ending = lower(path.extension().string());
  if (std::ranges::count(output.endings, ending) > 0 || std::ranges::count(vague, ending) > 0) return;
  if (std::error_code ignored; std::ranges::count(sources, ending) > 0 && fs::exists(path, ignored)) {
    throw InputError(fmt::format("{} would replace the scene or kernel {} with {}; give it another name", output.option,
                                 printable(path.string()), output.usual_format));
  }
  say(fmt::format("warning: {} will hold {}, whatever its name says; {} writes only {}", printable(path.string()),
                  output.usual_format, output.option, join(output.endings)));
}

}  // namespace

void check_outputs(const std::vector<Output>& outputs, std::vector<UsedFile> inputs) {
  for (const Output& output : outputs) {
    if (!output.path) continue;
    check_writable(*output.path);
    for (const UsedFile& input : inputs) {
      if (input.replaceable_by == output.option || !is_same_file(*output.path, input.path)) continue;
      throw InputError(fmt::format("{} would overwrite {}, which is {}; give it another name", output.option,
                                   printable(*output.path), input.role));
    }
    inputs.push_back({.path = *output.path, .role = "named by two options"});
  }
  for (const Output& output : outputs) {
    if (output.path) check_name(output, *output.path);
  }
}

std::string path_sparing_earlier_file(const std::string& path) {
  const fs::path named = path;
  fs::path spare = named;
  std::error_code ignored;
  for (int number = 1; fs::is_regular_file(spare, ignored); ++number) {
    spare.replace_filename(fmt::format("{}-failed-{}{}", named.stem().string(), number, named.extension().string()));
  }
  return spare.string();
}

}  // namespace substep::app
