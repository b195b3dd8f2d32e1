#include "solvers/custom/scene_keys.hpp"

#include "base/text.hpp"
#include "core/spelling.hpp"
#include "sim_files.hpp"
#include "solvers/custom/field_keys.hpp"
#include "solvers/custom/kernel_source.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::sim {
namespace {

constexpr std::size_t most_user_entries =
    64;  // So many pointers fit in the 1,024 bytes of arguments that any device allows.
constexpr double largest_user_value = 1e30;

// Whether Substep gives the name a meaning of its own.
bool is_reserved_argument(std::string_view name) {
  constexpr std::array<std::string_view, 9> names{"position", "velocity", "look", "id",  "count",
                                                  "step",     "time",     "dt",   "seed"};
  return name.starts_with("next_") || name.starts_with("substep_") || std::count(names.begin(), names.end(), name) > 0;
}

void check_user_name(const std::string& name, std::vector<std::string>& taken) {
  if (!is_identifier(name)) {
    throw InputError(fmt::format("'{}' cannot name a kernel's argument: use letters, digits and _", excerpt(name)));
  }
  if (is_reserved_argument(name) || std::count(taken.begin(), taken.end(), name) > 0) {
    throw InputError(fmt::format("the name '{}' is taken; choose another", excerpt(name)));
  }
  if (taken.size() == most_user_entries) {
    throw InputError(fmt::format("the limit is {} arrays, fields and parameters", most_user_entries));
  }
  taken.push_back(name);
}

ArraySpec user_array(const std::string& name, const toml::node& node) {
  const std::string written = node.value_or(std::string("a value of another kind"));
  const std::optional<ValueType> type = ValueType::named(written);
  if (!type) {
    throw InputError(fmt::format(R"(arrays.{} must be a type in quotes, such as "real", "float4" or "uint", not '{}')",
                                 name, excerpt(written)));
  }
  if (name == "tone" && written != "float") throw InputError(R"(arrays.tone holds colours, and must be "float")");
  return {.name = name, .type = *type, .exported = true};
}

double user_number(const toml::node* node, const std::string& key) {
  const std::optional<double> number = node != nullptr && node->is_number() ? node->value<double>() : std::nullopt;
  if (number && std::abs(*number) <= largest_user_value) return *number;
  throw InputError(fmt::format("{} must be a number from {:g} to {:g}", key, -largest_user_value, largest_user_value));
}

// With no range it takes any value, and its slider reaches to three times the first one.
ParameterSpec user_parameter(const std::string& name, const toml::node& node) {
  ParameterSpec spec{.key = fmt::format("{}{}", user_prefix, name),
                     .effect = Effect::live,
                     .min = -largest_user_value,
                     .max = largest_user_value};
  const toml::table fields = node.is_table() ? *node.as_table() : toml::table();
  check_keys(fields, spec.key, {"value", "min", "max", "whole", "unit", "help"});
  const double value = user_number(node.is_table() ? fields.get("value") : &node, spec.key);
  spec.whole = fields["whole"].value_or(false);
  spec.unit = printable(fields["unit"].value_or(std::string()));
  spec.help = printable(fields["help"].value_or(fmt::format("The kernel's argument {}", name)));
  spec.slider_min = std::min(3.0 * value, 0.0);
  spec.slider_max = value == 0.0 ? 1.0 : std::max(3.0 * value, 0.0);
  if (fields.contains("min") != fields.contains("max"))
    throw InputError(spec.key + " needs both min and max, or neither");
  if (fields.contains("min")) {
    spec.slider_min = spec.min = user_number(fields.get("min"), spec.key + ".min");
    spec.slider_max = spec.max = user_number(fields.get("max"), spec.key + ".max");
    if (spec.min >= spec.max) throw InputError(spec.key + " needs a min that is less than its max");
  }
  Parameters checked;
  checked.declare({spec});
  checked.set(spec.key, value);
  return checked.all().front();
}

void read_kernel_text(SceneDocument& document, bool may_read_files, UserKernel& kernel, Scene& scene) {
  const std::optional<std::string> file = document.text("kernel.file");
  const std::optional<std::string> source = document.text("kernel.source");
  document.at(file ? "kernel.file" : "kernel", [&] {
    if (file.has_value() == source.has_value() || (file && !may_read_files)) {
      throw InputError("[kernel] needs either kernel.file or kernel.source");
    }
    if (!file) {
      kernel.source = source->starts_with("#line") ? *source : line_directive(1, "kernel.source") + *source;
    } else if (document.origin().starts_with(built_in_mark)) {
      kernel.source = line_directive(1, *file).append(
          sim_files::read(document.locate(*file).generic_string().substr(built_in_mark.size())));
    } else {
      kernel.file = document.locate(*file);
      kernel.source = read_kernel_source(kernel.file, scene.files);
    }
  });
}

// The array that draw.colour or draw.size names.
std::string drawn_array(SceneDocument& document, const std::string& key, Scene& scene) {
  const std::optional<std::string> name = document.text(key);
  if (name) scene.places[key] = document.place(document.take(key));
  return name.value_or("");
}

void check_kernel_lists(const SceneDocument& document, const UserKernel& kernel, const Scene& scene) {
  const bool custom = scene.solver == "custom";
  document.at(kernel.force.empty() ? "kernel" : "kernel.force", [&] {
    if (custom && !kernel.force.empty()) {
      throw InputError(
          R"(kernel.force adds to another solver, such as solver = "water"; with "custom", use kernel.steps)");
    }
    if (!kernel.steps.empty() || !kernel.force.empty()) return;
    throw InputError(custom ? R"(kernel.steps must name the kernels of a step, such as ["move"])"
                            : R"(kernel.force must name the kernels that add an acceleration, such as ["stir"])");
  });
}

}  // namespace

void read_user_kernel(SceneDocument& document, bool may_read_files, Scene& scene) {
  UserKernel kernel{.start = document.texts("kernel.start"),
                    .steps = document.texts("kernel.steps"),
                    .force = document.texts("kernel.force"),
                    .colour_array = drawn_array(document, "draw.colour", scene),
                    .size_array = drawn_array(document, "draw.size", scene)};
  for (const char* key : {"kernel.start", "kernel.steps", "kernel.force"})
    scene.places[key] = document.place(document.take(key));
  std::vector<std::string> names;
  for (const auto& entry : document.entries("arrays")) {
    document.at(entry.second, [&] {
      check_user_name(entry.first, names);
      kernel.arrays.push_back(user_array(entry.first, *entry.second));
    });
    scene.places["arrays." + entry.first] = document.place(entry.second);
  }
  for (const auto& entry : document.entries("fields")) {
    document.at(entry.second, [&] {
      check_user_name(entry.first, names);
      kernel.fields.push_back(read_field(entry.first, *entry.second, kernel.fields, document, may_read_files, scene));
    });
    scene.places["fields." + entry.first] = document.place(entry.second);
  }
  declare_field_parameters(document, kernel.fields, scene);
  for (const auto& entry : document.entries("parameters")) {
    document.at(entry.second, [&] {
      check_user_name(entry.first, names);
      scene.parameters.declare({user_parameter(entry.first, *entry.second)});
    });
  }
  for (const char* key : {"arrays", "fields", "parameters", "kernel.file", "kernel.source"})
    static_cast<void>(document.take(key));
  Parameters trial = scene.parameters;
  document.read_rest(trial);  // A misspelt key explains a missing one.

  read_kernel_text(document, may_read_files, kernel, scene);
  check_kernel_lists(document, kernel, scene);
  scene.kernel = std::move(kernel);
}

}  // namespace substep::sim
