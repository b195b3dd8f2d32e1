#include <substep/sim/scene.hpp>

#include "base/text.hpp"
#include "scene/scene_document.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace substep::sim {
namespace {

namespace fs = std::filesystem;

std::string toml_string(const std::string& text) {
  const bool lines = text.find('\n') != std::string::npos && !text.starts_with('\n');
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text),
                              toml::format_flags::allow_unicode_strings |
                                  (lines ? toml::format_flags::allow_multi_line_strings : toml::format_flags::none));
  return out.str();
}

std::string toml_list(std::vector<std::string> items) {
  std::transform(items.begin(), items.end(), items.begin(), toml_string);
  return fmt::format("[{}]", join(items));
}

// Past 2^53, TOML would not take the digits as an integer that a double holds.
std::string toml_number(double value) {
  return std::abs(value) < 0x1p53 ? fmt::format("{}", value) : fmt::format("{:.17e}", value);
}

std::string toml_value(const ParameterSpec& spec) {
  std::string text = spec.text();
  if (text == "true" || text == "false" || (spec.whole && parse_number(text))) return text;
  return parse_number(text) ? toml_number(spec.value) : toml_string(text);
}

std::string toml_declaration(const ParameterSpec& spec) {
  std::string fields = fmt::format("value = {}", toml_value(spec));
  if (spec.min == spec.slider_min)
    fields += fmt::format(", min = {}, max = {}", toml_number(spec.min), toml_number(spec.max));
  if (spec.whole) fields += ", whole = true";
  if (!spec.unit.empty()) fields += fmt::format(", unit = {}", toml_string(spec.unit));
  return fmt::format("{{ {}, help = {} }}", fields, toml_string(spec.help));
}

// `file` is empty if it has none. A scene in a folder goes on taking the size from the file, which may be replaced.
std::string toml_field(const FieldSpec& field, const std::string& file, bool in_folder) {
  std::string keys = fmt::format(R"(type = "{}", edges = "{}")", field.type.name(), field.wraps ? "wrap" : "clamp");
  if (file.empty() || !in_folder) {
    keys += fmt::format(", size = [{}, {}{}]", field.size.x, field.size.y,
                        field.size.z ? fmt::format(", {}", *field.size.z) : "");
  }
  if (!file.empty()) keys += fmt::format(", file = {}", toml_string(file));
  return fmt::format("{{ {} }}", keys);
}

std::string toml_metric(const MetricSpec& metric) {
  return fmt::format("{{ {} = {}, help = {} }}", reduction_names.at(static_cast<std::size_t>(metric.reduction)),
                     toml_string(metric.quantity), toml_string(metric.help));
}

/// Lines, gathered under their tables in the order that those first come.
class SceneText {
 public:
  void add(std::string_view key, const std::string& value) {
    const std::size_t dot = key.rfind('.');
    const std::string table(dot == std::string_view::npos ? "" : key.substr(0, dot));
    auto found = std::find_if(tables_.begin(), tables_.end(), [&](const auto& known) { return known.first == table; });
    if (found == tables_.end())
      found = tables_.emplace(found, table, table.empty() ? "" : fmt::format("\n[{}]\n", table));
    found->second += fmt::format("{} = {}\n", key.substr(dot + 1), value);
  }

  void add_text(std::string_view key, const std::string& text) {
    if (!text.empty()) add(key, toml_string(text));
  }

  void add_parameters(const Parameters& parameters) {
    for (const ParameterSpec& spec : parameters.all()) {
      if (spec.key.starts_with(user_prefix)) {
        add(spec.key, toml_declaration(spec));
      } else if (spec.key.ends_with(".x")) {
        const std::string key = spec.key.substr(0, spec.key.size() - 2);
        const auto along = [&](const char* axis) { return toml_number(parameters.at(key + axis).value); };
        add(key, fmt::format("[{}, {}, {}]", along(".x"), along(".y"), along(".z")));
      } else if (!spec.key.ends_with(".y") && !spec.key.ends_with(".z")) {
        add(spec.key, toml_value(spec));
      }
    }
  }

  [[nodiscard]] std::string str() const {
    std::string text;
    for (const auto& [name, lines] : tables_) text += lines;
    return text;
  }

 private:
  std::vector<std::pair<std::string, std::string>> tables_;
};

}  // namespace

std::string write_scene(const Scene& scene, const std::optional<fs::path>& folder) {
  const auto path_to = [&](const fs::path& file) {
    std::error_code ignored;
    if (file.empty() || file.string().starts_with(built_in_mark)) return file.generic_string();
    return (folder ? fs::proximate(file, *folder, ignored) : fs::absolute(file, ignored)).generic_string();
  };
  SceneText text;
  text.add("version", std::to_string(scene_format_version));
  text.add_text("description", scene.description);
  text.add_text("solver", scene.solver);
  text.add_text("particles.source", scene.source);
  text.add_text("particles.file", path_to(scene.listing.file));
  text.add_text("particles.columns", scene.listing.columns);
  text.add_parameters(scene.parameters);
  for (const auto& [table, use] : scene.meshes) text.add_text(table + ".file", path_to(use.file));
  text.add_text("particles.table", scene.listing.table);
  for (const MetricSpec& metric : scene.metrics) text.add("metrics." + metric.name, toml_metric(metric));
  if (const std::optional<UserKernel>& kernel = scene.kernel) {
    for (const FieldSpec& field : kernel->fields) {
      text.add("fields." + field.name, toml_field(field, path_to(field.file), folder.has_value()));
    }
    text.add_text("draw.colour", kernel->colour_array);
    text.add_text("draw.size", kernel->size_array);
    for (const ArraySpec& array : kernel->arrays)
      text.add_text(fmt::format("arrays.{}", array.name), array.type.name());
    text.add("kernel.start", toml_list(kernel->start));
    text.add("kernel.steps", toml_list(kernel->steps));
    if (!kernel->force.empty()) text.add("kernel.force", toml_list(kernel->force));
    const bool by_name = folder && !kernel->file.empty();
    text.add_text(by_name ? "kernel.file" : "kernel.source", by_name ? path_to(kernel->file) : kernel->source);
  }
  return text.str();
}

}  // namespace substep::sim
