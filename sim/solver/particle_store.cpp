#include "solver/particle_store.hpp"

#include "sim_files.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cstring>

namespace substep::sim {
namespace {

constexpr std::size_t preferred_group = 128;
constexpr double far_from_zero = 64.0;  // In radii.

// Distances and speeds get squared, so they have half the exponent's range.
void check_range(const Particles& particles, glm::dvec3 origin, RealType real) {
  const double largest = real.is_double() ? 1e150 : 1e18;
  for (std::size_t index = 0; index < particles.size(); ++index) {
    const Particle& p = particles[index];
    if (glm::length(p.position - origin) < largest && glm::length(p.velocity) < largest && p.mass < largest * largest)
      continue;
    throw InputError(
        fmt::format("particle {} is out of range: positions and speeds must be below {:g}, and masses below "
                    "{:g}; use larger units{}",
                    index + 1, largest, largest * largest, real.is_double() ? "" : ", or --set precision=double"));
  }
}

}  // namespace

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

void RealType::set_argument(cl::Kernel& kernel, cl_uint index, std::initializer_list<double> values) const {
  const std::vector<std::byte> raw = encode(values);
  kernel.setArg(index, raw.size(), raw.data());
}

ParticleStore::ParticleStore(const Compute& compute, Precision precision, const Particles& particles)
    : compute_(compute),
      queue_(retained<cl::CommandQueue>(compute.queue())),
      real_(precision),
      count_(static_cast<cl_uint>(particles.size())),
      position_(allocate(4 * particles.size())),
      velocity_(allocate(4 * particles.size())),
      look_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_ONLY, particles.size() * sizeof(snapshot::Look)),
      pack_(build({"common/snapshot.cl"}), "pack_snapshot") {
  const Extent extent = find_extent(particles);
  if (!real_.is_double() && glm::length(extent.centre) > far_from_zero * extent.radius) origin_ = extent.centre;
  check_range(particles, origin_, real_);
  upload(particles);

  // Some drivers compile a kernel at its first launch, which is better done now than in the first frame.
  const cl::Buffer scratch = allocate(2 * particles.size());
  set_arguments(pack_, position_, look_, scratch, count_);
  const glm::dvec3 centre = extent.centre - origin_;
  real_.set_argument(pack_, 4, {centre.x, centre.y, centre.z, 1.0 / extent.radius});
  enqueue_snapshot(queue_(), scratch());
  queue_.finish();
}

void ParticleStore::upload(const Particles& particles) {
  std::vector<double> positions;
  std::vector<double> velocities;
  std::vector<snapshot::Look> looks;
  for (const Particle& particle : particles) {
    const glm::dvec3 position = particle.position - origin_;
    positions.insert(positions.end(), {position.x, position.y, position.z, particle.mass});
    velocities.insert(velocities.end(), {particle.velocity.x, particle.velocity.y, particle.velocity.z, 0.0});
    looks.push_back(particle.look);
    largest_mass_ = std::max(largest_mass_, particle.mass);
  }
  const auto write = [&](const cl::Buffer& buffer, std::span<const std::byte> bytes) {
    queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  };
  write(position_, real_.encode(positions));
  write(velocity_, real_.encode(velocities));
  write(look_, std::as_bytes(std::span(looks)));
}

std::vector<std::byte> ParticleStore::read(const cl::Buffer& buffer) const {
  std::vector<std::byte> bytes(buffer.getInfo<CL_MEM_SIZE>());
  queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  return bytes;
}

void ParticleStore::download(Particles& particles) const {
  const std::vector<double> x = real_.decode(read(position_));
  const std::vector<double> v = real_.decode(read(velocity_));
  for (std::size_t index = 0, at = 0; index < particles.size(); ++index, at += 4) {
    particles[index].position = origin_ + glm::dvec3(x[at], x[at + 1], x[at + 2]);
    particles[index].velocity = {v[at], v[at + 1], v[at + 2]};
    particles[index].mass = x[at + 3];
  }
}

std::uint64_t ParticleStore::hash() const {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const cl::Buffer& buffer : {position_, velocity_}) {
    for (const std::byte byte : read(buffer)) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
  }
  return hash;
}

void ParticleStore::enqueue_snapshot(cl_command_queue queue, cl_mem target) {
  pack_.setArg(2, sizeof(cl_mem), &target);
  launch(queue, pack_, covering(count_));
}

cl::Program ParticleStore::build(std::initializer_list<std::string_view> files, const std::string& defines) const {
  std::string source(sim_files::read("kernels/common/real.cl"));
  for (const std::string_view file : files) {
    source += fmt::format("#line 1 \"{}\"\n{}", file, sim_files::read(fmt::format("kernels/{}", file)));
  }
  const bool takes_ptx = device().platform.starts_with("NVIDIA") && device().has_extension("cl_nv_compiler_options");
  return build_program(
      queue_, source,
      fmt::format("-cl-std=CL1.2 -cl-mad-enable -w {}{}{}", real_.is_double() ? "-DDOUBLE_PRECISION " : "",
                  takes_ptx ? "-DNVIDIA_PTX " : "", defines));
}

cl::Buffer ParticleStore::allocate(std::size_t reals) const {
  return {queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, reals * real_.bytes()};
}

LaunchShape ParticleStore::covering(std::size_t items) const {
  const std::size_t group = std::min(preferred_group, device().max_group_size);
  return {.groups = (items + group - 1) / group, .group_size = group};
}

}  // namespace substep::sim
