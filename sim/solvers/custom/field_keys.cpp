#include "solvers/custom/field_keys.hpp"

#include "base/text.hpp"
#include "io/field_file.hpp"
#include "scene/box_settings.hpp"
#include "scene/draw_settings.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace substep::sim {
namespace {

// A kernel reaches past an edge with `int` coordinates, and a launch's side is limited on some devices.
constexpr std::int64_t longest_side = 65'535;

std::string size_text(const FieldSize& size) {
  return size.z ? fmt::format("[{}, {}, {}]", size.x, size.y, *size.z) : fmt::format("[{}, {}]", size.x, size.y);
}

ValueType field_type(const std::string& key, const std::optional<std::string>& written) {
  const std::optional<ValueType> type = ValueType::named(written.value_or(""));
  if (type && type->components <= 4) return *type;
  throw InputError(fmt::format(R"({} needs a type in quotes with up to four components, such as "float" or "float4"{})",
                               key, written ? fmt::format(", not '{}'", excerpt(*written)) : ""));
}

FieldSize field_size(const std::string& key, const toml::node& node) {
  std::vector<std::size_t> sides;
  if (const toml::array* given = node.as_array()) {
    for (const toml::node& side : *given) {
      sides.push_back(
          static_cast<std::size_t>(std::max<std::int64_t>(side.value_exact<std::int64_t>().value_or(0), 0)));
    }
  }
  if (sides.size() < 2 || sides.size() > 3 || std::ranges::count(sides, 0U) > 0) {
    throw InputError(key + ".size must be two or three whole numbers above 0, such as [512, 512]");
  }
  return {sides[0], sides[1], sides.size() == 3 ? std::optional(sides[2]) : std::nullopt};
}

void check_field_limits(const FieldSpec& field, std::span<const FieldSpec> earlier) {
  const FieldSize& size = field.size;
  if (std::cmp_greater(std::max({size.x, size.y, size.z.value_or(1)}), longest_side)) {
    throw InputError(fmt::format("fields.{} is {}, and the limit is {} cells along a side", field.name, size_text(size),
                                 with_commas(longest_side)));
  }
  std::size_t cells = size.cells();
  for (const FieldSpec& other : earlier) cells += other.size.cells();
  if (cells <= most_cells) return;
  throw InputError(fmt::format("with fields.{}, the fields have {} cells, and the limit is {}", field.name,
                               with_commas(cells), with_commas(most_cells)));
}

}  // namespace

FieldSpec read_field(const std::string& name, const toml::node& node, std::span<const FieldSpec> earlier,
                     const SceneDocument& document, bool may_read_files, Scene& scene) {
  const std::string key = "fields." + name;
  if (name == "none") throw InputError("the name 'none' is taken; choose another");
  // A type alone stands for a table with only that in it.
  const toml::table table = node.is_table() ? *node.as_table() : toml::table{{"type", node.value_or(std::string())}};
  check_keys(table, key, {"type", "size", "edges", "file"});
  FieldSpec field{.name = name, .type = field_type(key, text_in(table, key, "type"))};

  const std::string edges = text_in(table, key, "edges").value_or("clamp");
  if (edges != "clamp" && edges != "wrap") {
    throw InputError(fmt::format(R"({}.edges must be "clamp" or "wrap", not '{}')", key, excerpt(edges)));
  }
  field.wraps = edges == "wrap";

  if (const std::optional<std::string> file = text_in(table, key, "file")) field.file = document.locate(*file);
  if (may_read_files && !field.file.empty()) {
    scene.files.push_back(field.file);
    field.initial = std::make_shared<const FieldData>(load_field(field.file, field.type.resolved(Precision::float32)));
  }
  if (const toml::node* size = table.get("size")) {
    field.size = field_size(key, *size);
  } else if (field.initial || !earlier.empty()) {
    field.size = field.initial ? field.initial->size : earlier.front().size;
  } else {
    throw InputError(key + R"( needs a size or a file, as in { type = "float", size = [512, 512] })");
  }
  if (field.initial && field.initial->size != field.size) {
    throw InputError(fmt::format("{}.size is {}, but {} is {}; leave the size out to take the file's", key,
                                 size_text(field.size), field.file.string(), size_text(field.initial->size)));
  }
  check_field_limits(field, earlier);
  return field;
}

void declare_field_parameters(SceneDocument& document, std::span<const FieldSpec> fields, Scene& scene) {
  if (fields.empty()) return;
  Parameters& parameters = scene.parameters;
  const std::optional<std::string> chosen = document.text("draw.field");
  const auto drawn = std::ranges::find(fields, chosen.value_or(""), &FieldSpec::name);
  parameters.declare(draw_parameters(fields, drawn != fields.end() ? *drawn : fields.front()));
  if (chosen) document.at("draw.field", [&] { parameters.set("draw.field", *chosen); });

  if (scene.solver != "custom" && solver_box(parameters)) return;
  const FieldSize& size = fields.front().size;
  const Box cells{.low = {0.0, 0.0, size.z ? 0.0 : -0.5},
                  .high = {size.x, size.y, size.z ? static_cast<double>(*size.z) : 0.5}};
  parameters.declare(parameters_of<BoxSettings>(BoxDeclaration{.what = "the fields", .value = cells}));
}

}  // namespace substep::sim
