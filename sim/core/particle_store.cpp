#include "core/particle_store.hpp"

#include "base/bytes.hpp"
#include "compute/cl.hpp"
#include "core/reals.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <numeric>

namespace substep::sim {
namespace {

// In radii of the particles. From there, an origin at zero would cost a float 6 of its 24 bits.
constexpr double far_from_zero = 64.0;
// Pieces of these sizes keep the host's memory small beside a state of gigabytes.
constexpr std::size_t upload_chunk = 1U << 16U;  // In particles.
constexpr std::size_t hashed_bytes = 4U << 20U;  // Another size would change every hash.

}  // namespace

std::string identity_of(const DeviceInfo& device) {
  return fmt::format("{}, driver {}", device.name, device.driver);
}

Placement place(const Particles& particles, Precision precision) {
  if (particles.empty()) return {};
  const bool is_double = precision == Precision::float64;
  Placement placement{.count = particles.size(),
                      .extent = find_extent(particles),
                      .smallest_mass = particles[0].mass,
                      .lowest = particles[0].position.z,
                      .highest = particles[0].position.z};
  if (!is_double && glm::length(placement.extent.centre) > far_from_zero * placement.extent.radius) {
    placement.origin = placement.extent.centre;
  }
  // Distances and speeds get squared, so they have half the exponent's range.
  const double largest = is_double ? 1e150 : 1e18;
  const auto fits = [&](glm::dvec3 vector) { return glm::dot(vector, vector) < largest * largest; };
  for (const Particle& p : particles) {
    placement.smallest_mass = std::min(placement.smallest_mass, p.mass);
    placement.largest_mass = std::max(placement.largest_mass, p.mass);
    placement.lowest = std::min(placement.lowest, p.position.z);
    placement.highest = std::max(placement.highest, p.position.z);
    if (fits(p.position - placement.origin) && fits(p.velocity) && p.mass < largest * largest) continue;
    throw InputError(fmt::format(
        "particle {} is out of range: positions and speeds must be below {:g}, and masses below "
        "{:g}; use larger units{}",
        &p - particles.data() + 1, largest, largest * largest, is_double ? "" : ", or --set precision=double"));
  }
  return placement;
}

ParticleStore::ParticleStore(KernelDevice& device, const Placement& placement)
    : device_(device), placement_(placement) {
  add({.name = "position", .type = {.components = 4}});
  add({.name = "velocity", .type = {.components = 4}});
  add_array({.spec = ArraySpec{.name = "look", .type = {ValueType::Scalar::uint16}},
             .keeping = Keeping::unhashed,
             .by_id = true});
}

cl_mem ParticleStore::add_array(Array array) {
  if (array.bytes == 0) array.bytes = padded_count() * array.spec.type.bytes(device_.precision());
  array.buffer = device_.allocate_bytes(array.bytes);
  return arrays_.emplace_back(std::move(array)).buffer;
}

cl_mem ParticleStore::add_derived(std::size_t reals_per_particle) {
  return add_derived_bytes(reals_per_particle * count() * device_.real_bytes());
}

cl_mem ParticleStore::add_derived_bytes(std::size_t bytes) {
  return derived_.emplace_back(device_.allocate_bytes(bytes));
}

cl_mem ParticleStore::add_shared(const std::string& name, std::size_t bytes) {
  return add_array({.spec = ArraySpec{.name = name}, .bytes = bytes});
}

const ParticleStore::Array* ParticleStore::find(std::string_view name) const {
  const auto found = std::find_if(arrays_.begin(), arrays_.end(), [&](const Array& a) { return a.spec.name == name; });
  return found != arrays_.end() ? &*found : nullptr;
}

cl_mem ParticleStore::buffer_or_null(std::string_view name) const {
  const Array* array = find(name);
  return array != nullptr ? array->buffer : nullptr;
}

void ParticleStore::exchange(std::string_view name, cl_mem& other) {
  for (Array& array : arrays_) {
    if (array.spec.name == name) std::swap(array.buffer, other);
  }
}

void ParticleStore::write(const Array& array, std::size_t offset, std::string_view bytes) const {
  check(clEnqueueWriteBuffer(device_.setup_queue(), array.buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                             nullptr, nullptr),
        "clEnqueueWriteBuffer");
}

void ParticleStore::read(const Array& array, std::size_t offset, std::span<std::byte> bytes) const {
  check(clEnqueueReadBuffer(device_.main_queue(), array.buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0, nullptr,
                            nullptr),
        "clEnqueueReadBuffer");
}

std::string ParticleStore::read(const Array& array) const {
  std::string bytes(array.bytes, '\0');
  read(array, 0, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void ParticleStore::load_initial(const Array& array) const {
  enqueue_zeros(device_.setup_queue(), array.buffer);
  if (array.initial && !array.initial->empty())
    write(array, 0, std::string_view(*array.initial).substr(0, array.bytes));
}

void ParticleStore::finish_loading() const {
  for (cl_mem buffer : derived_) enqueue_zeros(device_.setup_queue(), buffer);
  finish(device_.setup_queue());
}

void ParticleStore::upload(const Particles& particles) {
  std::for_each(arrays_.begin() + 3, arrays_.end(), [&](const Array& array) { load_initial(array); });
  const auto upload_as = [&]<typename Real>(Real) {
    for (std::size_t first = 0; first < padded_count(); first += upload_chunk) {
      const std::size_t length = std::min(upload_chunk, padded_count() - first);
      std::vector<glm::vec<4, Real>> positions(length);
      std::vector<glm::vec<4, Real>> velocities(length);
      std::vector<snapshot::Look> looks(length);
      for (std::size_t index = 0; index < std::min(length, particles.size() - first); ++index) {
        const Particle& particle = particles[first + index];
        positions[index] = {particle.position - placement_.origin, particle.mass};
        velocities[index] = {particle.velocity, 0.0};
        looks[index] = particle.look;
      }
      write(arrays_[0], first * 4 * sizeof(Real), bytes_of(positions));
      write(arrays_[1], first * 4 * sizeof(Real), bytes_of(velocities));
      write(arrays_[2], first * sizeof(snapshot::Look), bytes_of(looks));
    }
  };
  device_.precision() == Precision::float64 ? upload_as(0.0) : upload_as(0.0F);
  if (const Array* array = find("id")) {
    std::vector<cl_uint> ids(count());
    std::iota(ids.begin(), ids.end(), 0);
    write(*array, 0, bytes_of(ids));
  }
  finish_loading();
}

void ParticleStore::restore(const SavedState& state) {
  for (const Array& array : arrays_) {
    const auto saved = state.arrays.find(array.spec.name);
    if (saved != state.arrays.end() && saved->second.size() == array.bytes) {
      write(array, 0, saved->second);
    } else if (array.spec.name == "id") {
      throw InputError("the checkpoint is damaged: it has no array 'id', which tells its particles apart");
    } else {
      load_initial(array);
    }
  }
  finish_loading();
}

SavedState ParticleStore::save() const {
  SavedState state{.device = identity_of(device_.info()), .precision = device_.precision(), .placement = placement_};
  for (const Array& array : arrays_) {
    if (array.keeping != Keeping::constant) state.arrays[array.spec.name] = read(array);
  }
  return state;
}

void ParticleStore::enqueue_copy_of(const ParticleStore& other) {
  for (const Array& array : arrays_) {
    const Array* source = other.find(array.spec.name);
    if (array.keeping == Keeping::constant) continue;
    if (source == nullptr || source->spec.type != array.spec.type || source->bytes != array.bytes) continue;
    enqueue_copy(device_.main_queue(), source->buffer, array.buffer, array.bytes);
  }
}

std::uint64_t ParticleStore::hash() const {
  std::uint64_t hash = 0;
  std::string piece;
  for (const Array& array : arrays_) {
    for (std::size_t at = 0; at < array.bytes && array.keeping == Keeping::state; at += piece.size()) {
      piece.resize(std::min<std::size_t>(array.bytes - at, hashed_bytes));
      read(array, at, std::as_writable_bytes(std::span(piece)));
      hash = checksum(piece, hash);
    }
  }
  return hash;
}

}  // namespace substep::sim
