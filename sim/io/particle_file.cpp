#include "io/particle_file.hpp"

#include "base/bytes.hpp"
#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

namespace substep::sim {
namespace {

constexpr std::uint64_t largest_text_particles = std::uint64_t{4} << 30U;

bool starts_as_ply(std::string_view bytes) {
  const std::string start = lower(trim(bytes.substr(0, 64)));
  return start.starts_with("ply") && trim(start.substr(3, start.find_first_of("\r\n") - 3)).empty();
}

template <typename WriteRow>
void for_each_row(const Particles& particles, const std::vector<Column>& extras, WriteRow write) {
  std::vector<double> row;
  for (std::size_t index = 0; index < particles.size(); ++index) {
    const Particle& p = particles[index];
    row = {p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y, p.velocity.z, p.mass};
    for (const Column& column : extras) row.push_back(column.values[index]);
    write(row);
  }
}

}  // namespace

ParticleFile load_particles(const std::filesystem::path& path, std::string_view columns) {
  const auto not_a_table = [&](const char* format) {
    if (columns.empty()) return;
    throw InputError(fmt::format("{} is {}, and only a text table's columns can be named", path.string(), format));
  };
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    const MappedFile file(path);
    if (starts_as_ply(file.bytes()) && lower(file.bytes().substr(0, 4096)).find("format ascii") == std::string::npos) {
      not_a_table("PLY");
      return parse_ply(file.bytes(), path.string());
    }
    if (looks_like_tipsy(file.bytes())) {
      not_a_table("Tipsy");
      return parse_tipsy(file.bytes(), path.string());
    }
  }
  const std::string text = read_text_file(path, largest_text_particles);
  if (!starts_as_ply(text)) return parse_table(text, path.string(), columns);
  not_a_table("PLY");
  return parse_ply(text, path.string());
}

void save_particles(const std::filesystem::path& path, const Particles& particles, const std::vector<Column>& extras) {
  std::vector<std::string_view> names(field_names.begin(), field_names.begin() + red_field);
  for (const Column& column : extras) names.emplace_back(column.name);
  write_file(path, [&](std::ostream& out) {
    if (lower(path.extension().string()) != ".ply") {
      out << join(names, ",") << '\n';
      for_each_row(particles, extras, [&](const auto& row) { out << fmt::format("{}\n", fmt::join(row, ",")); });
      return;
    }
    out << fmt::format("ply\nformat binary_{}_endian 1.0\nelement vertex {}\nproperty double {}\nend_header\n",
                       std::endian::native == std::endian::little ? "little" : "big", particles.size(),
                       join(names, "\nproperty double "));
    for_each_row(particles, extras, [&](const auto& row) { out << bytes_of(row); });
  });
}

}  // namespace substep::sim
