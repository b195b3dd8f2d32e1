// docs/formats.md describes the file. A right checksum shows only that the bytes are the ones that were written, by
// whatever program, so the contents are checked as well.

#include "io/checkpoint.hpp"

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "core/field_data.hpp"
#include "core/particle_store.hpp"
#include "io/column_bytes.hpp"
#include "scene/mesh.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>
#include <set>
#include <vector>

namespace substep::sim {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints hold the device's bytes, as little-endian");

using Json = nlohmann::json;

constexpr const char* carried_array = "file columns";
constexpr std::string_view checkpoint_magic = "substep-checkpoint ";
// Room for the largest scene and kernel after JSON's escaping, yet a damaged file is not searched to its end.
constexpr std::size_t longest_header = 64U << 20U;
constexpr std::size_t checksum_line_bytes = 17;  // 16 hex digits and a line end.
// Beyond any real array, and small enough that a damaged header's sizes cannot overflow their sum.
constexpr std::uint64_t largest_array_bytes = std::uint64_t{1} << 40U;
// No run gets this far, and a count of steps that starts below it cannot wrap.
constexpr std::uint64_t largest_whole_number = std::uint64_t{1} << 62U;

[[noreturn]] void refuse_as_damaged(std::string_view reason) {
  throw InputError(fmt::format("the checkpoint is damaged: {}", reason));
}

// The JSON library would turn -1 or 0.5 into some count without a word.
std::uint64_t whole_number_at(const Json& json, const char* key) {
  const Json& value = json.at(key);
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > largest_whole_number) {
    refuse_as_damaged(fmt::format("'{}' in its header is not a possible count", key));
  }
  return value.get<std::uint64_t>();
}

Json json_of(glm::dvec3 vector) {
  return {vector.x, vector.y, vector.z};
}

glm::dvec3 vector_from(const Json& json) {
  return {json.at(0).get<double>(), json.at(1).get<double>(), json.at(2).get<double>()};
}

std::string mesh_array(const std::string& table) {
  return "mesh of " + table;
}

// The meshes are stored too, so that a checkpoint outlasts their files.
using StoredArrays = std::map<std::string, std::string_view>;
StoredArrays arrays_to_store(const Scene& scene, const SavedState& state) {
  StoredArrays arrays(state.arrays.begin(), state.arrays.end());
  std::set<std::filesystem::path> files;
  for (const auto& [table, use] : scene.meshes) {
    if (files.insert(use.file).second) arrays[mesh_array(table)] = bytes_of(use.mesh->corners());
  }
  return arrays;
}

// Tables that name the same file share the first one's mesh.
void take_meshes(SavedState& state, Scene& scene) {
  std::map<std::filesystem::path, std::shared_ptr<const Mesh>> by_file;
  for (auto& [table, use] : scene.meshes) {
    if (const auto stored = state.arrays.extract(mesh_array(table))) {
      std::vector<glm::vec3> corners(stored.mapped().size() / sizeof(glm::vec3));
      std::ranges::copy_n(stored.mapped().data(), std::ssize(bytes_of(corners)),
                          reinterpret_cast<char*>(corners.data()));
      try {
        by_file[use.file] = std::make_shared<const Mesh>(std::move(corners));
      } catch (const InputError& error) {
        refuse_as_damaged(fmt::format("the mesh of {}: {}", table, error.what()));
      }
    }
    use.mesh = by_file[use.file];
    if (!use.mesh) refuse_as_damaged(fmt::format("it has no mesh for {}", table));
  }
}

Json describe_state(const Scene& scene, const SavedState& state, const StoredArrays& stored) {
  Json arrays;
  for (const auto& [name, bytes] : stored) arrays.push_back({{"name", name}, {"bytes", bytes.size()}});
  const Placement& placement = state.placement;
  return {{"name", scene.name},
          {"scene", write_scene(scene, std::nullopt)},
          {"device", state.device},
          {"particles", placement.count},
          {"origin", json_of(placement.origin)},
          {"centre", json_of(placement.extent.centre)},
          {"radius", placement.extent.radius},
          {"smallest_mass", placement.smallest_mass},
          {"largest_mass", placement.largest_mass},
          {"step", state.clock.first_step},
          {"epoch_step", state.clock.epoch_step},
          {"epoch_time", state.clock.epoch_time},
          {"dt", state.clock.time_step},
          {"arrays", arrays}};
}

SavedState state_described_by(const Json& json) {
  return {.device = printable(json.at("device").get<std::string>()),
          .placement = {.count = whole_number_at(json, "particles"),
                        .origin = vector_from(json.at("origin")),
                        .extent = {.centre = vector_from(json.at("centre")), .radius = json.at("radius")},
                        .smallest_mass = json.at("smallest_mass"),
                        .largest_mass = json.at("largest_mass")},
          .clock = {whole_number_at(json, "step"), whole_number_at(json, "epoch_step"), json.at("epoch_time"),
                    json.at("dt")}};
}

std::string_view take_line(std::string_view& bytes) {
  const std::size_t end = bytes.substr(0, longest_header).find('\n');
  if (end == std::string_view::npos) throw InputError("the checkpoint is truncated: it ends inside its header");
  const std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return line;
}

void check_header_numbers(const SavedState& state, const Scene& scene) {
  const Placement& placement = state.placement;
  if ((placement.count == 0 && (scene.has_particles() || scene.solver != "custom")) || placement.count > most_particles)
    refuse_as_damaged("its count of particles is impossible");
  if (placement.smallest_mass < 0.0 || placement.smallest_mass > placement.largest_mass) {
    refuse_as_damaged("its smallest mass is negative, or above its largest");
  }
  if (placement.extent.radius <= 0.0) refuse_as_damaged("the radius of its particles' extent is not above 0");
  if (state.clock.time_step <= 0.0) refuse_as_damaged("its time step is not above 0");
  if (state.clock.epoch_step > state.clock.first_step || !std::isfinite(state.clock.time_at(state.clock.first_step))) {
    refuse_as_damaged("its step and its time do not agree");
  }
}

// An array with a value for each particle has them up to the padded count.
void check_array_sizes(const SavedState& state) {
  const std::size_t padded = ParticleStore::padded(state.placement.count);
  const auto require = [&](const char* name, std::size_t value_bytes) {
    if (!state.arrays.contains(name)) refuse_as_damaged(fmt::format("it has no array '{}'", name));
    if (state.arrays.at(name).size() == padded * value_bytes) return;
    refuse_as_damaged(fmt::format("its array '{}' does not fit its count of particles", name));
  };
  require("position", 4 * bytes_per_real(state.precision));
  require("velocity", 4 * bytes_per_real(state.precision));
  require("look", sizeof(snapshot::Look));
  if (state.arrays.contains("id")) require("id", sizeof(cl_uint));
  for (const auto& [name, bytes] : state.arrays) {
    if (!SavedState::is_per_particle(name) || (!bytes.empty() && bytes.size() % padded == 0)) continue;
    refuse_as_damaged(fmt::format("its array '{}' does not fit its count of particles", excerpt(name)));
  }
}

void check_fields(const SavedState& state, const Scene& scene) {
  for (const FieldSpec& field : scene.fields()) {
    const auto stored = state.arrays.find(field_array(field.name));
    if (stored != state.arrays.end() && stored->second.size() == field_bytes(field.size, field.type, state.precision))
      continue;
    refuse_as_damaged(fmt::format("it has no values that fit the field '{}'", field.name));
  }
}

void take_carried_columns(SavedState& state, Scene& scene) {
  const auto stored = state.arrays.extract(carried_array);
  if (!stored) return;
  scene.carried = std::make_shared<const CarriedColumns>(decode_columns(stored.mapped(), state.placement.count));
}

// Kernels index by id, and a repeated one would lose a particle.
void check_ids(const SavedState& state) {
  const auto ids = state.arrays.find("id");
  if (ids == state.arrays.end()) return;
  std::vector<bool> seen(state.placement.count);
  for (std::size_t slot = 0; slot < seen.size(); ++slot) {
    const auto id = read_number<cl_uint>(&ids->second[slot * sizeof(cl_uint)], std::endian::little);
    if (id >= seen.size() || seen[id]) refuse_as_damaged("a particle's id is repeated or out of range");
    seen[id] = true;
  }
}

Scene read_checkpoint(std::string_view file, const SceneParser& parse) {
  if (!file.starts_with(checkpoint_magic)) throw InputError("this is not a Substep checkpoint");
  std::string_view rest = file;
  if (const auto version = take_line(rest).substr(checkpoint_magic.size());
      version != std::to_string(checkpoint_format_version)) {
    throw InputError(fmt::format("this is a version {} checkpoint, and this Substep reads version {}", excerpt(version),
                                 checkpoint_format_version));
  }
  const Json json = Json::parse(take_line(rest));
  SavedState state = state_described_by(json);
  std::uint64_t sum = checksum(file.substr(0, file.size() - rest.size()));

  std::uint64_t needed = file.size() - rest.size() + checksum_line_bytes;
  for (const Json& array : json.at("arrays")) needed += std::min(whole_number_at(array, "bytes"), largest_array_bytes);
  if (needed != file.size()) {
    throw InputError(fmt::format("the checkpoint is {}: it has {} bytes, and its header calls for {}",
                                 needed > file.size() ? "truncated" : "damaged", with_commas(file.size()),
                                 with_commas(needed)));
  }
  for (const Json& array : json.at("arrays")) {
    const std::string& bytes = state.arrays[array.at("name")] = rest.substr(0, array.at("bytes"));
    sum = checksum(bytes, sum);
    rest.remove_prefix(bytes.size());
  }
  if (rest != fmt::format("{:016x}\n", sum)) refuse_as_damaged("its checksum does not match");

  Scene scene = parse(json.at("scene").get<std::string>());
  scene.name = json.at("name");
  state.precision = scene.precision();
  check_header_numbers(state, scene);
  check_array_sizes(state);
  check_ids(state);
  check_fields(state, scene);
  take_carried_columns(state, scene);
  take_meshes(state, scene);
  scene.resumed = std::make_shared<const SavedState>(std::move(state));
  return scene;
}

}  // namespace

bool named_as_checkpoint(const std::filesystem::path& path) {
  return lower(path.extension().string()) == ".substep";
}

bool begins_as_checkpoint(const std::filesystem::path& path) {
  std::string start(checkpoint_magic.size(), '\0');
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  }
  return start == checkpoint_magic;
}

void save_checkpoint(const std::filesystem::path& path, const Scene& scene, const SavedState& state) {
  StoredArrays stored = arrays_to_store(scene, state);
  const std::string carried = scene.carried ? encode_columns(*scene.carried) : "";
  if (scene.carried) stored[carried_array] = carried;
  const std::string header =
      fmt::format("{}{}\n{}\n", checkpoint_magic, checkpoint_format_version,
                  describe_state(scene, state, stored).dump(-1, ' ', false, Json::error_handler_t::replace));
  const auto write = [&](std::ostream& out) {
    out << header;
    std::uint64_t sum = checksum(header);
    for (const auto& [name, bytes] : stored) {
      out << bytes;
      sum = checksum(bytes, sum);
    }
    out << fmt::format("{:016x}\n", sum);
  };
  write_file(path, write, Durability::power_cut);
}

Scene decode_checkpoint(std::string_view bytes, const std::string& origin, const SceneParser& parse) {
  try {
    return read_checkpoint(bytes, parse);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  } catch (const Json::exception&) {
    throw InputError(fmt::format("{}: the checkpoint is damaged: its header cannot be read", origin));
  }
}

}  // namespace substep::sim
