#include "core/store_reader.hpp"

#include "base/bytes.hpp"
#include "compute/cl.hpp"
#include "core/reals.hpp"

#include <fmt/format.h>

#include <numeric>

namespace substep::sim {

struct StoreReader::State {
  struct Array {
    ArraySpec spec;
    cl::Buffer buffer;
    std::size_t bytes = 0;
    bool by_id = false;
  };

  State(const KernelDevice& device, const ParticleStore& store, cl_command_queue reading_queue, const std::string& only)
      : placement(store.placement()), precision(device.precision()), queue(retained<cl::CommandQueue>(reading_queue)) {
    for (const ParticleStore::Array& array : store.arrays()) {
      const std::string& name = array.spec.name;
      const bool of_particles =
          array.spec.exported || name == "position" || name == "velocity" || name == "look" || name == "id";
      if (only.empty() ? !of_particles : name != only) continue;
      arrays.push_back({array.spec, retained<cl::Buffer>(array.buffer), array.bytes, array.by_id});
    }
  }

  Placement placement;
  Precision precision;
  cl::CommandQueue queue;
  std::vector<Array> arrays;
  std::vector<cl::Event> copied;
};

StoreReader StoreReader::in_place(const KernelDevice& device, const ParticleStore& store, const std::string& only) {
  return StoreReader(std::make_shared<const State>(device, store, device.main_queue(), only));
}

StoreReader StoreReader::of_copies(const KernelDevice& device, const ParticleStore& store, const std::string& only) {
  const auto state = std::make_shared<State>(device, store, device.setup_queue(), only);
  with_cl_errors([&] {
    const auto steps = retained<cl::CommandQueue>(device.main_queue());
    for (State::Array& array : state->arrays) {
      const cl::Buffer copy(steps.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, array.bytes);
      steps.enqueueCopyBuffer(array.buffer, copy, 0, 0, array.bytes, nullptr, &state->copied.emplace_back());
      array.buffer = copy;
    }
    steps.flush();
  });
  return StoreReader(state);
}

std::string StoreReader::read(std::string_view name) const {
  const auto array = std::ranges::find_if(state_->arrays, [&](const State::Array& a) { return a.spec.name == name; });
  if (array == state_->arrays.end()) return "";
  std::string bytes(array->bytes, '\0');
  with_cl_errors([&] {
    if (!state_->copied.empty()) state_->copied.back().wait();
    state_->queue.enqueueReadBuffer(array->buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  });
  return bytes;
}

std::vector<cl_uint> StoreReader::ids() const {
  std::vector<cl_uint> ids(state_->placement.count);
  std::iota(ids.begin(), ids.end(), 0);
  const std::string bytes = read("id");
  if (!bytes.empty()) std::memcpy(ids.data(), bytes.data(), ids.size() * sizeof(cl_uint));
  return ids;
}

Particles StoreReader::particles() const {
  const std::vector<cl_uint> order = ids();
  const auto reals_in = [&](std::string_view name) {
    return decode_reals(std::as_bytes(std::span<const char>(read(name))), state_->precision);
  };
  const std::vector<double> x = reals_in("position");
  const std::vector<double> v = reals_in("velocity");
  const std::string looks = read("look");
  Particles particles(order.size());
  for (std::size_t slot = 0, at = 0; slot < order.size(); ++slot, at += 4) {
    particles.at(order[slot]) = {
        .position = state_->placement.origin + glm::dvec3(x[at], x[at + 1], x[at + 2]),
        .velocity = {v[at], v[at + 1], v[at + 2]},
        .mass = x[at + 3],
        .look = read_number<snapshot::Look>(&looks[order[slot] * sizeof(snapshot::Look)], std::endian::native)};
  }
  return particles;
}

std::vector<Column> StoreReader::columns() const {
  const std::vector<cl_uint> order = ids();
  std::vector<Column> columns;
  for (const State::Array& array : state_->arrays) {
    if (!array.spec.exported) continue;
    const std::string bytes = read(array.spec.name);
    const ValueType& type = array.spec.type;
    for (std::size_t component = 0; component < type.components; ++component) {
      Column& column = columns.emplace_back(
          Column{type.components == 1 ? array.spec.name : fmt::format("{}_{}", array.spec.name, component),
                 std::vector<double>(order.size())});
      for (std::size_t slot = 0; slot < order.size(); ++slot) {
        column.values.at(array.by_id ? slot : order[slot]) =
            type.read(&bytes[slot * type.bytes(state_->precision)], component, state_->precision);
      }
    }
  }
  return columns;
}

}  // namespace substep::sim
