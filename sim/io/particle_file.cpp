#include "io/particle_file.hpp"

#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "io/particle_writers.hpp"
#include "io/saved_columns.hpp"
#include "io/vtk.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <ostream>

namespace substep::sim {
namespace {

// Text is held in memory whole while it is parsed. This is about 30 million rows as --save writes them.
constexpr std::uint64_t largest_text_particles = std::uint64_t{4} << 30U;
// The word "ply" and the format line come first, but blank lines or comments may push them this far in.
constexpr std::size_t ply_word_within = 64;
constexpr std::size_t ply_format_within = 4096;

bool starts_as_ply(std::string_view bytes) {
  const std::string start = lower(trim(bytes.substr(0, ply_word_within)));
  return start.starts_with("ply") && trim(start.substr(3, start.find_first_of("\r\n") - 3)).empty();
}

// Returns the indices that those which are left had.
std::vector<std::uint32_t> keep_present(Particles& particles, std::vector<Column>& extras, bool leaves_out_massless) {
  std::vector<std::uint32_t> ids;
  for (std::uint32_t index = 0; index < particles.size(); ++index) {
    if (leaves_out_massless && particles[index].mass == 0.0) continue;
    particles[ids.size()] = particles[index];
    for (Column& column : extras) column.values[ids.size()] = column.values[index];
    ids.push_back(index);
  }
  particles.resize(ids.size());
  for (Column& column : extras) column.values.resize(ids.size());
  return ids;
}

}  // namespace

ParticleFile load_particles(const std::filesystem::path& path, std::string_view columns) {
  const auto refuse_column_names = [&](const char* format) {
    if (columns.empty()) return;
    throw InputError(fmt::format("{} is {}, and only a text table's columns can be named", path.string(), format));
  };
  // Binary formats are read in place. A pipe cannot be mapped, so it is taken for text.
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    const MappedFile file(path);
    if (starts_as_ply(file.bytes()) &&
        lower(file.bytes().substr(0, ply_format_within)).find("format ascii") == std::string::npos) {
      refuse_column_names("PLY");
      return parse_ply(file.bytes(), path.string());
    }
    if (looks_like_tipsy(file.bytes())) {
      refuse_column_names("Tipsy");
      return parse_tipsy(file.bytes(), path.string());
    }
  }
  const std::string text = read_text_file(path, largest_text_particles);
  if (!starts_as_ply(text)) return parse_text(text, path.string(), columns);
  refuse_column_names("PLY");
  return parse_ply(text, path.string());
}

void save_particles(const std::filesystem::path& path, Particles particles, std::vector<Column> extras,
                    const SaveOptions& options) {
  const std::vector<std::uint32_t> ids = keep_present(particles, extras, options.leaves_out_massless);
  const CarriedColumns carried = options.carried ? columns_to_save(*options.carried, ids, extras) : CarriedColumns();
  const std::string ending = lower(path.extension().string());
  write_file(path, [&](std::ostream& out) {
    if (named_as_vtp(path)) return write_vtp(out, particles, ids, extras, carried, options.time);
    if (ending == ".ply") return write_ply(out, particles, extras, carried);
    write_table(out, particles, extras, carried, ending == ".tsv" ? '\t' : ',');
  });
}

}  // namespace substep::sim
