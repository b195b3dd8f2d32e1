#include "solver/workbench.hpp"

#include "sim_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <iomanip>
#include <sstream>

namespace substep::sim {
namespace {

constexpr std::size_t preferred_group = 128;

// The "FILE:LINE" that the #line directives in `source` give to one of its lines.
std::string presumed_place(const std::string& source, std::size_t line) {
  std::istringstream lines(source);
  std::string file;
  std::size_t presumed = 1;
  for (std::string text; --line > 0 && std::getline(lines, text); ++presumed) {
    if (!text.starts_with("#line ")) continue;
    std::istringstream(text.substr(6)) >> presumed >> std::quoted(file);
    --presumed;
  }
  return fmt::format("{}:{}", file, presumed);
}

// NVIDIA's compiler pays no heed to #line in its messages.
std::string with_presumed_places(std::string log, const std::string& source) {
  constexpr std::string_view mark = "<kernel>:";
  std::size_t at = 0;
  for (int count = 0; count < 100 && (at = log.find(mark, at)) != std::string::npos; ++count, ++at) {
    std::size_t line = 0;
    const char* end = std::from_chars(log.data() + at + mark.size(), log.data() + log.size(), line).ptr;
    if (line > 0) log.replace(at, static_cast<std::size_t>(end - &log[at]), presumed_place(source, line));
  }
  return log;
}

}  // namespace

std::uint32_t group_up_to(std::size_t wanted, const DeviceInfo& device) {
  return static_cast<std::uint32_t>(std::bit_floor(std::min(wanted, device.max_group_size)));
}

std::vector<std::byte> RealType::encode(std::span<const double> values) const {
  const std::vector<float> narrowed =
      is_double() ? std::vector<float>() : std::vector<float>(values.begin(), values.end());
  const auto raw = is_double() ? std::as_bytes(values) : std::as_bytes(std::span(narrowed));
  return {raw.begin(), raw.end()};
}

std::vector<double> RealType::decode(std::span<const std::byte> bytes) const {
  const auto as = [&]<typename Real>(Real) {
    std::vector<Real> values(bytes.size() / sizeof(Real));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return std::vector<double>(values.begin(), values.end());
  };
  return is_double() ? as(0.0) : as(0.0F);
}

void RealType::set_argument(cl::Kernel& kernel, cl_uint index, std::span<const double> values) const {
  const std::vector<std::byte> raw = encode(values);
  kernel.setArg(index, raw.size(), raw.data());
}

Workbench::Workbench(const Compute& compute, Precision precision)
    : compute_(compute),
      queue_(retained<cl::CommandQueue>(compute.queue())),
      side_queue_(retained<cl::Context>(compute.context()), retained<cl::Device>(compute.device().id)),
      real_(precision) {}

cl::Program Workbench::build(const KernelFiles& files, const std::string& defines) const {
  return build(files, "", fmt::format("-w {}", defines), {}).program;
}

BuiltProgram Workbench::build(const KernelFiles& files, std::string_view source, const std::string& defines,
                              const Annotator& annotate) const {
  std::string whole(sim_files::read("kernels/common/real.cl"));
  for (const std::string_view file : files) {
    whole += fmt::format("#line 1 \"{}\"\n{}", file, sim_files::read(fmt::format("kernels/{}", file)));
  }
  const bool takes_ptx = device().platform.starts_with("NVIDIA") && device().has_extension("cl_nv_compiler_options");
  try {
    return build_cached(
        compute_, whole.append(source),
        fmt::format("-cl-std=CL1.2 -cl-mad-enable {}{}{}", real_.is_double() ? "-DDOUBLE_PRECISION " : "",
                    takes_ptx ? "-DNVIDIA_PTX " : "", defines),
        annotate);
  } catch (const BuildError& error) {
    throw BuildError(device().name, with_presumed_places(std::string(error.log()), whole));
  }
}

cl::Buffer Workbench::allocate_bytes(std::size_t bytes) const {
  return {retained<cl::Context>(compute_.context()), CL_MEM_READ_WRITE, bytes};
}

LaunchShape Workbench::covering(std::size_t items) const {
  const std::size_t group = group_up_to(preferred_group, device());
  return {.groups = divide_up(items, group), .group_size = group};
}

}  // namespace substep::sim
