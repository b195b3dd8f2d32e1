#include "io/saved_columns.hpp"

#include "base/text.hpp"
#include "io/column_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace substep::sim {
namespace {

std::string name_when_saved(const std::string& name, const CarriedColumns& carried) {
  const auto fields =
      std::span(field_names).first(carried.colours.empty() ? std::size_t{red_field} : field_names.size());
  const bool taken = std::find(fields.begin(), fields.end(), bare_name(name)) != fields.end() || name == "velocity" ||
                     (name == "colour" && !carried.colours.empty());  // These two are arrays in a VTK file.
  if (!taken) return name;
  std::string other = "file_" + name;
  const auto has_it = [&](const CarriedColumn& column) { return column.name == other; };
  while (std::any_of(carried.columns.begin(), carried.columns.end(), has_it)) other.insert(0, "file_");
  return other;
}

template <typename Value>
std::vector<Value> rows_by_id(const std::vector<Value>& values, const std::vector<std::uint32_t>& ids,
                              const Value& blank) {
  std::vector<Value> rows;
  if (values.empty()) return rows;
  rows.reserve(ids.size());
  for (const std::uint32_t id : ids) rows.push_back(id < values.size() ? values[id] : blank);
  return rows;
}

}  // namespace

CarriedColumns columns_to_save(const CarriedColumns& carried, const std::vector<std::uint32_t>& ids,
                               const std::vector<Column>& extras) {
  CarriedColumns saved{.colours = rows_by_id(carried.colours, ids, glm::vec3(1.0F))};
  for (const CarriedColumn& column : carried.columns) {
    if (std::any_of(extras.begin(), extras.end(), [&](const Column& extra) { return extra.name == column.name; }))
      continue;
    saved.columns.push_back({.name = name_when_saved(column.name, carried),
                             .numbers = rows_by_id(column.numbers, ids, std::numeric_limits<double>::quiet_NaN()),
                             .texts = rows_by_id(column.texts, ids, std::string())});
  }
  return saved;
}

double colour_level(float channel, double white) {
  return std::round(static_cast<double>(channel) * white);
}

bool has_whole_levels(const std::vector<glm::vec3>& colours, double white) {
  const auto whole = [&](float channel) { return static_cast<float>(colour_level(channel, white) / white) == channel; };
  return std::all_of(colours.begin(), colours.end(),
                     [&](glm::vec3 colour) { return whole(colour.x) && whole(colour.y) && whole(colour.z); });
}

std::string ply_property_name(std::string name) {
  const auto breaks_word = [](unsigned char c) { return c <= ' ' || c == '"' || c == '\''; };
  std::replace_if(name.begin(), name.end(), breaks_word, '_');
  return name.empty() ? "_" : name;
}

std::vector<std::string> losses_on_saving(const std::filesystem::path& path, const CarriedColumns& carried) {
  const bool ply = lower(path.extension().string()) == ".ply";
  std::vector<std::string> left_out;
  std::vector<std::string> renamed;
  for (const CarriedColumn& column : carried.columns) {
    const std::string name = name_when_saved(column.name, carried);
    if (ply && !column.texts.empty()) {
      left_out.push_back(excerpt(column.name));
    } else if (const std::string saved = ply ? ply_property_name(name) : name; saved != column.name) {
      renamed.push_back(fmt::format("'{}' as {}", excerpt(column.name), excerpt(saved)));
    }
  }
  std::vector<std::string> losses;
  if (!left_out.empty()) {
    losses.push_back(fmt::format("PLY holds no text, so {} leaves out {}; a .csv, .tsv or .vtp file has every column",
                                 printable(path.string()), join(left_out)));
  }
  if (!renamed.empty()) {
    losses.push_back(fmt::format("{} has {}, since the name is taken or the format does not allow it",
                                 printable(path.string()), join(renamed)));
  }
  return losses;
}

}  // namespace substep::sim
