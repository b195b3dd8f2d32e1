#include "solvers/custom/kernel_source.hpp"

#include "base/text.hpp"
#include "base/text_file.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace substep::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_kernel_source = 4U << 20U;
constexpr std::size_t most_errors_shown = 6;

std::string_view take_source_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

// What follows "# word", if the line is that directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view word) {
  line = trim(line);
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with(word)) return std::nullopt;
  return trim(trim(line.substr(1)).substr(word.size()));
}

class Includer {
 public:
  explicit Includer(std::vector<fs::path>& files) : files_(files) {}

  // NOLINTNEXTLINE(misc-no-recursion): a file that is open is not entered again.
  void add(const fs::path& path) {
    std::error_code ignored;
    const fs::path identity = fs::weakly_canonical(path, ignored);
    if (std::count(closed_.begin(), closed_.end(), identity) > 0) return;
    closed_.push_back(identity);
    if (std::count(files_.begin(), files_.end(), path) == 0) files_.push_back(path);

    const std::string text = read_text_file(path, largest_kernel_source);
    source += line_directive(1, path.generic_string());
    bool once = false;
    std::size_t number = 1;
    for (std::string_view rest = text; !rest.empty(); ++number) {
      const std::string_view line = take_source_line(rest);
      const std::string_view name = directive(line, "include").value_or("");
      if (name.starts_with('"') || name.starts_with('<')) {
        include(path.parent_path() / name.substr(1, name.find_first_of("\">", 1) - 1));
        source += line_directive(number + 1, path.generic_string());
      } else {
        const bool marks_once = directive(line, "pragma") == "once";
        once = once || marks_once;
        source.append(marks_once ? "" : line).push_back('\n');
      }
      if (source.size() > largest_kernel_source) throw InputError("a kernel and its includes are limited to 4 MiB");
    }
    if (!once) std::erase(closed_, identity);
  }

  std::string source;

 private:
  // A missing file is the compiler's to report, since the line may be under an #if that is false.
  // NOLINTNEXTLINE(misc-no-recursion)
  void include(const fs::path& path) {
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) return add(path);
    files_.push_back(path);
    source += fmt::format("#error cannot read {}\n", printable(path.generic_string()));
  }

  std::vector<fs::path>& files_;
  std::vector<fs::path> closed_;
};

}  // namespace

std::string line_directive(std::size_t line, std::string file) {
  std::replace_if(
      file.begin(), file.end(), [](char c) { return c == '"' || c == '\\'; }, '_');
  return fmt::format("#line {} \"{}\"\n", line, printable(file));
}

std::string read_kernel_source(const fs::path& path, std::vector<fs::path>& files) {
  Includer includer(files);
  includer.add(path);
  return std::move(includer.source);
}

// Compilers write "FILE:1:2: error: what" or "error: FILE:1:2: what", some with the place of a macro's text too.
std::string tidy_build_log(std::string_view log) {
  std::vector<std::string> errors;
  for (std::string_view rest = log; !rest.empty() && errors.size() < most_errors_shown;) {
    std::string line(take_source_line(rest));
    if (const std::size_t word = line.find("error: "); word != std::string::npos) {
      line.erase(word, std::string_view("error: ").size());
    } else if (line.find("fatal") == std::string::npos) {
      continue;
    }
    if (const std::size_t macro = line.find(" <Spelling="); macro != std::string::npos) {
      line.erase(macro, line.find('>', macro) + 1 - macro);
    }
    errors.push_back(printable(line.substr(0, 300)));
  }
  return errors.empty() ? printable(trim(log.substr(0, 1000))) : join(errors, "\n");
}

}  // namespace substep::sim
