// An entry is a checksum of the rest, the length of the kernels' signatures, those, and the driver's binary.

#include "core/program_cache.hpp"

#include "base/bytes.hpp"
#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "compute/cache.hpp"
#include "core/signature.hpp"

#include <fmt/format.h>

#include <map>
#include <ostream>

namespace substep::sim {
namespace {

namespace fs = std::filesystem;

// Room for some hundreds of programs.
constexpr std::uintmax_t most_cached_bytes = 256U << 20U;
constexpr std::string_view entry_ending = ".program";
constexpr std::size_t word_bytes = sizeof(std::uint64_t);

std::optional<BuiltProgram> read_entry(const fs::path& path, std::uint64_t key, const Compute& compute,
                                       const std::string& options) {
  try {
    const MappedFile file(path);
    std::string_view bytes = file.bytes();
    const auto take_word = [&] {
      bytes.remove_prefix(word_bytes);
      return read_number<std::uint64_t>(bytes.data() - word_bytes, std::endian::native);
    };
    if (bytes.size() <= 2 * word_bytes) return std::nullopt;
    if (const std::uint64_t expected = take_word(); expected != checksum(bytes, key)) return std::nullopt;
    const std::uint64_t signature_bytes = take_word();
    if (signature_bytes >= bytes.size()) return std::nullopt;

    const std::string_view binary = bytes.substr(signature_bytes);
    const std::vector devices{retained<cl::Device>(compute.device().id)};
    const cl::Program program(retained<cl::Context>(compute.context()), devices, {{binary.begin(), binary.end()}});
    program.build(devices, options.c_str());
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return BuiltProgram{program, std::string(bytes.substr(0, signature_bytes))};
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

// Every saved edit of a kernel adds an entry, so those used longest ago go.
void prune_cache(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == entry_ending) newest_first.emplace(entry.last_write_time(), entry);
  }
  std::uintmax_t total = 0;
  for (const auto& [time, entry] : newest_first) {
    total += entry.file_size();
    if (total > most_cached_bytes) fs::remove(entry.path());
  }
}

void write_entry(const fs::path& path, std::uint64_t key, const BuiltProgram& built) {
  try {
    fs::create_directories(path.parent_path());
    const auto binaries = built.program.getInfo<CL_PROGRAM_BINARIES>();
    if (binaries.size() != 1 || binaries[0].empty()) return;
    std::string rest(bytes_of(std::array<std::uint64_t, 1>{built.signatures.size()}));
    rest.append(built.signatures).append(bytes_of(binaries[0]));
    write_file(path, [&](std::ostream& out) { out << bytes_of(std::array{checksum(rest, key)}) << rest; });
    prune_cache(path.parent_path());
  } catch (const std::exception&) {
    return;  // The next start is only slower.
  }
}

}  // namespace

BuiltProgram build_cached(const Compute& compute, const std::string& source, const std::string& options) {
  const DeviceInfo& device = compute.device();
  const std::uint64_t key = checksum(source, checksum(fmt::format("2\n{}\n{}\n{}\n{}\n{}", device.platform, device.name,
                                                                  device.version, device.driver, options)));
  const std::optional<fs::path> folder = cache_folder();
  const fs::path entry = folder.value_or("") / fmt::format("{:016x}{}", key, entry_ending);
  if (std::optional<BuiltProgram> cached = folder ? read_entry(entry, key, compute, options) : std::nullopt) {
    return std::move(*cached);
  }
  BuiltProgram built{build_program(retained<cl::CommandQueue>(compute.queue()), source, options), ""};
  built.signatures = describe_kernels(built.program);
  if (folder) write_entry(entry, key, built);
  return built;
}

}  // namespace substep::sim
