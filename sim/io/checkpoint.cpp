// docs/formats.md describes the file.

#include "io/checkpoint.hpp"

#include "base/bytes.hpp"
#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "solver/particle_store.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace substep::sim {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints hold the device's bytes, as little-endian");

using Json = nlohmann::json;

constexpr std::string_view checkpoint_magic = "substep-checkpoint ";
constexpr std::size_t longest_description = 64U << 20U;
constexpr std::size_t checksum_line = 17;

Json json_of(glm::dvec3 vector) {
  return {vector.x, vector.y, vector.z};
}

glm::dvec3 vector_from(const Json& json) {
  return {json.at(0).get<double>(), json.at(1).get<double>(), json.at(2).get<double>()};
}

Json describe_state(const Scene& scene, const SavedState& state) {
  Json arrays;
  for (const auto& [name, bytes] : state.arrays) arrays.push_back({{"name", name}, {"bytes", bytes.size()}});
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
          .placement = {.count = json.at("particles"),
                        .origin = vector_from(json.at("origin")),
                        .extent = {.centre = vector_from(json.at("centre")), .radius = json.at("radius")},
                        .smallest_mass = json.at("smallest_mass"),
                        .largest_mass = json.at("largest_mass")},
          .clock = {json.at("step"), json.at("epoch_step"), json.at("epoch_time"), json.at("dt")}};
}

std::string_view take_line(std::string_view& bytes) {
  const std::size_t end = bytes.substr(0, longest_description).find('\n');
  if (end == std::string_view::npos) throw InputError("the checkpoint is truncated: it ends inside its header");
  const std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return line;
}

// Kernels index by these, so they are checked even under a right checksum.
void check_arrays(const SavedState& state) {
  const std::size_t count = state.placement.count;
  const std::size_t padded = divide_up(count, ParticleStore::granule) * ParticleStore::granule;
  const auto sized = [&](const char* name, std::size_t bytes) {
    return state.arrays.contains(name) && state.arrays.at(name).size() == padded * bytes;
  };
  const std::size_t vector = 4 * RealType(state.precision).bytes();
  bool sound = count > 0 && count <= most_particles && sized("position", vector) && sized("velocity", vector);
  if (state.arrays.contains("id")) {
    sound = sound && sized("id", sizeof(cl_uint));
    for (std::size_t slot = 0; sound && slot < count; ++slot) {
      sound = read_number<cl_uint>(&state.arrays.at("id")[slot * sizeof(cl_uint)], std::endian::little) < count;
    }
  }
  if (!sound) throw InputError("the checkpoint is damaged: its arrays do not fit its count of particles");
}

Scene read_checkpoint(std::string_view file) {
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

  std::uint64_t needed = file.size() - rest.size() + checksum_line;
  for (const Json& array : json.at("arrays"))
    needed += std::min(array.at("bytes").get<std::uint64_t>(), std::uint64_t{1} << 40U);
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
  if (rest != fmt::format("{:016x}\n", sum)) throw InputError("the checkpoint is damaged: its checksum does not match");

  Scene scene = parse_scene(json.at("scene").get<std::string>(), "its scene", Reach::text_only);
  scene.name = json.at("name");
  state.precision = scene.precision();
  check_arrays(state);
  scene.resumed = std::make_shared<const SavedState>(std::move(state));
  return scene;
}

}  // namespace

bool named_as_checkpoint(const std::filesystem::path& path) {
  return lower(path.extension().string()) == ".substep";
}

bool is_checkpoint(const std::filesystem::path& path) {
  std::string start(checkpoint_magic.size(), '\0');
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  }
  return start == checkpoint_magic || named_as_checkpoint(path);
}

void save_checkpoint(const std::filesystem::path& path, const Scene& scene, const SavedState& state) {
  const std::string header =
      fmt::format("{}{}\n{}\n", checkpoint_magic, checkpoint_format_version,
                  describe_state(scene, state).dump(-1, ' ', false, Json::error_handler_t::replace));
  const auto write = [&](std::ostream& out) {
    out << header;
    std::uint64_t sum = checksum(header);
    for (const auto& [name, bytes] : state.arrays) {
      out << bytes;
      sum = checksum(bytes, sum);
    }
    out << fmt::format("{:016x}\n", sum);
  };
  write_file(path, write, Durability::power_cut);
}

Scene parse_checkpoint(std::string_view bytes, const std::string& origin) {
  try {
    return read_checkpoint(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  } catch (const Json::exception&) {
    throw InputError(fmt::format("{}: the checkpoint is damaged: its header cannot be read", origin));
  }
}

Scene load_checkpoint(const std::filesystem::path& path) {
  Scene scene = parse_checkpoint(MappedFile(path).bytes(), path.string());
  scene.checkpoint = printable(path.stem().string());
  return scene;
}

}  // namespace substep::sim
