// Reads Tipsy files. The header is the time as a double, and five 32-bit counts: all particles, dimensions, and gas,
// dark and star particles. Each particle is a run of floats that starts with its mass, position and velocity.

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "io/particle_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>

namespace substep::sim {
namespace {

// Most programs pad the header to a multiple of 8 bytes.
constexpr std::size_t bare_tipsy_header = 28;
constexpr std::size_t padded_tipsy_header = 32;

constexpr std::size_t tipsy_state_floats = 7;

struct TipsyFamily {
  const char* name;
  std::size_t floats;  ///< For each particle.
  snapshot::Population population;
  std::array<std::string_view, 5> others;  ///< The names of the floats after the velocity.
};
constexpr std::array<TipsyFamily, 3> tipsy_families{
    {{"gas", 12, snapshot::Population::nebula, {"density", "temperature", "smoothing", "metals", "potential"}},
     {"dark", 9, snapshot::Population::halo, {"softening", "potential"}},
     {"star", 11, snapshot::Population::star, {"metals", "formation_time", "softening", "potential"}}}};

struct TipsyHeader {
  std::endian order = std::endian::big;
  std::uint64_t total = 0;
  std::array<std::uint64_t, 3> counts{};
};

// There is no magic number. A file is taken for Tipsy in whichever byte order makes the count of dimensions 3.
std::optional<TipsyHeader> read_tipsy_header(std::string_view bytes) {
  if (bytes.size() < bare_tipsy_header) return std::nullopt;
  for (const std::endian order : {std::endian::big, std::endian::little}) {
    const auto word = [&](std::size_t index) { return read_number<std::uint32_t>(&bytes[8 + 4 * index], order); };
    if (word(1) == 3) return TipsyHeader{.order = order, .total = word(0), .counts = {word(2), word(3), word(4)}};
  }
  return std::nullopt;
}

// Returns the size of the header, which only the size of the file tells.
std::size_t check_tipsy_size(const TipsyHeader& header, std::size_t size) {
  const auto [gas, dark, star] = header.counts;
  if (gas + dark + star != header.total) {
    throw InputError(fmt::format("the Tipsy header counts {} particles, but {} gas, {} dark and {} star ones",
                                 with_commas(header.total), with_commas(gas), with_commas(dark), with_commas(star)));
  }
  if (header.total == 0) throw InputError("the Tipsy header counts no particles");
  std::uint64_t body = 0;
  for (std::size_t family = 0; family < 3; ++family) {
    body += header.counts.at(family) * tipsy_families.at(family).floats * sizeof(float);
  }
  if (size != body + bare_tipsy_header && size != body + padded_tipsy_header) {
    throw InputError(
        fmt::format("the Tipsy header counts {} particles, which take {} bytes, but the file has {}, so {}",
                    with_commas(header.total), with_commas(body + padded_tipsy_header), with_commas(size),
                    size < body + padded_tipsy_header ? "it is truncated or its count is too large"
                                                      : "it is damaged or in double precision, which is not read"));
  }
  check_particle_count(header.total);
  return size - body;
}

// For each of the family's other floats, its index in `columns`. A column is blank for the families that lack it.
std::vector<std::size_t> add_tipsy_columns(const TipsyFamily& family, std::uint64_t total,
                                           std::vector<CarriedColumn>& columns) {
  std::vector<std::size_t> places;
  for (const std::string_view name : std::span(family.others).first(family.floats - tipsy_state_floats)) {
    const auto found =
        std::find_if(columns.begin(), columns.end(), [&](const auto& column) { return column.name == name; });
    places.push_back(static_cast<std::size_t>(found - columns.begin()));
    if (found != columns.end()) continue;
    columns.push_back(
        {.name = std::string(name), .numbers = std::vector(total, std::numeric_limits<double>::quiet_NaN())});
  }
  return places;
}

}  // namespace

bool looks_like_tipsy(std::string_view bytes) {
  return read_tipsy_header(bytes).has_value();
}

ParticleFile parse_tipsy(std::string_view bytes, const std::string& origin) {
  ParticleFile file{.format = "Tipsy"};
  std::size_t at = 0;
  const TipsyFamily* family = nullptr;
  try {
    const std::optional<TipsyHeader> header = read_tipsy_header(bytes);
    if (!header) throw InputError("there is no Tipsy header for three dimensions");
    at = check_tipsy_size(*header, bytes.size());
    file.particles.reserve(header->total);
    const auto value = [&](std::size_t index) {
      return static_cast<double>(read_number<float>(&bytes[at + index * sizeof(float)], header->order));
    };
    for (std::size_t index = 0; index < tipsy_families.size(); ++index) {
      family = &tipsy_families.at(index);
      if (header->counts.at(index) == 0) continue;
      const std::vector<std::size_t> places = add_tipsy_columns(*family, header->total, file.carried.columns);
      // Dark particles are drawn faintly, unless they are all that there is.
      const bool alone = header->counts.at(index) == header->total;
      for (std::uint64_t left = header->counts.at(index); left > 0; --left, at += family->floats * sizeof(float)) {
        for (std::size_t other = 0; other < places.size(); ++other) {
          file.carried.columns[places[other]].numbers[file.particles.size()] = value(tipsy_state_floats + other);
        }
        file.particles.push_back(particle_from({value(1), value(2), value(3), value(4), value(5), value(6), value(0)}));
        if (!alone) file.particles.back().look = snapshot::Look(family->population);
      }
    }
  } catch (const InputError& error) {
    if (family == nullptr) throw InputError(fmt::format("{}: {}", origin, error.what()));
    throw InputError(fmt::format("{}: byte {}: particle {} ({}): {}", origin, with_commas(at),
                                 with_commas(file.particles.size() + 1), family->name, error.what()));
  }
  std::vector<std::string_view> kept;
  kept.reserve(file.carried.columns.size());
  for (const CarriedColumn& column : file.carried.columns) kept.emplace_back(column.name);
  file.columns = "position, velocity and mass from each; kept: " + join(kept);
  return file;
}

}  // namespace substep::sim
