#include "simulation/particle_probe.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "compute/cl.hpp"
#include "io/column_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

// Whole numbers in full, since they may be labels, and the rest to the digits of a float.
std::string numbers_text(std::span<const double> numbers) {
  std::vector<std::string> texts;
  for (const double number : numbers) {
    const bool whole = std::abs(number) < 0x1p53 && number == std::floor(number);
    texts.push_back(whole ? fmt::format("{:.0f}", number) : fmt::format("{:.7g}", number));
  }
  return join(texts);
}

}  // namespace

ParticleProbe::ParticleProbe(SimulationCore& core, std::shared_ptr<const CarriedColumns> carried)
    : core_(core), carried_(std::move(carried)), probe_(core.common_program.kernel("probe_particle")) {
  std::size_t bytes = sizeof(cl_uint);
  for (const ParticleStore::Array& array : core.store.arrays()) {
    if (!array.spec.exported && array.spec.name != "position" && array.spec.name != "velocity") continue;
    parts_.push_back({array.spec, bytes});
    bytes += array.spec.type.bytes(core.device.precision());
  }
  reading_ = core.device.allocate_bytes(bytes);
  readback_ = core.device.make_readback(reading_);
  // Some drivers compile a kernel at its first launch.
  if (core.store.find("id") != nullptr) launch(core.device.setup_queue(), parts_.front(), 0);
}

void ParticleProbe::watch(std::optional<std::uint32_t> particle) {
  particle_ = particle && *particle < core_.count() ? *particle : none;
}

void ParticleProbe::launch(cl_command_queue queue, const Part& part, cl_uint count) const {
  probe_.set({{"array", core_.store.find(part.spec.name)->buffer},
              {"bytes", static_cast<cl_uint>(part.spec.type.bytes(core_.device.precision()))},
              {"id", core_.store.buffer_or_null("id")},
              {"count", count},
              {"particle", particle_.load()},
              {"reading", reading_},
              {"offset", static_cast<cl_uint>(part.offset)}});
  probe_.launch(queue, core_.device.covering(core_.count()));
}

Readback* ParticleProbe::enqueue(cl_command_queue queue) const {
  const cl_uint particle = particle_;
  if (particle == none) return nullptr;
  enqueue_fill(queue, reading_, unconverted(particle), 0, sizeof(particle));
  for (const Part& part : parts_) {
    const ParticleStore::Array& array = *core_.store.find(part.spec.name);
    if (!array.by_id && core_.store.find("id") != nullptr) {
      launch(queue, part, core_.count());
      continue;
    }
    const std::size_t bytes = part.spec.type.bytes(core_.device.precision());
    check(clEnqueueCopyBuffer(queue, array.buffer, reading_, particle * bytes, part.offset, bytes, 0, nullptr, nullptr),
          "clEnqueueCopyBuffer");
  }
  return readback_.get();
}

std::optional<ParticleReading> ParticleProbe::latest() const {
  const auto copy = readback_->latest();
  if (!copy) return std::nullopt;
  const char* const bytes = bytes_of(copy->bytes).data();
  ParticleReading reading{.particle = read_number<cl_uint>(bytes, std::endian::native)};
  if (reading.particle != particle_) return std::nullopt;
  for (const auto& [spec, offset] : parts_) {
    std::vector<double> numbers(spec.type.components);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      numbers[index] = spec.type.read(bytes + offset, index, core_.device.precision());
    }
    if (spec.name == "position") {
      const glm::dvec3 at = reading.position =
          core_.placement().origin + glm::dvec3(numbers[0], numbers[1], numbers[2]);
      // Far from the origin, the digits of a float would not tell neighbours apart.
      const int digits = core_.placement().origin == glm::dvec3() ? 7 : 11;
      reading.values.push_back({spec.name, fmt::format("{0:.{3}g}, {1:.{3}g}, {2:.{3}g}", at.x, at.y, at.z, digits)});
      reading.values.push_back({"mass", numbers_text(std::span(numbers).last(1))});
    } else {
      reading.values.push_back(
          {spec.name, numbers_text(std::span(numbers).first(spec.name == "velocity" ? 3 : numbers.size()))});
    }
  }
  if (carried_) add_columns(reading);
  return reading;
}

void ParticleProbe::add_columns(ParticleReading& reading) const {
  const std::size_t row = reading.particle;
  for (const CarriedColumn& column : carried_->columns) {
    const auto stands_for_it = [&](const Part& part) { return column_named(*carried_, part.spec.name) == &column; };
    if (row < column.texts.size()) {
      reading.values.push_back({printable(column.name), printable(column.texts[row])});
    } else if (row < column.numbers.size() && std::ranges::none_of(parts_, stands_for_it)) {
      const double number = column.numbers[row];
      reading.values.push_back({printable(column.name), std::isnan(number) ? "" : fmt::format("{}", number)});
    }
  }
  if (row >= carried_->colours.size()) return;
  const glm::ivec3 colour(carried_->colours[row] * 255.0F + 0.5F);
  reading.values.push_back({"colour in the file", fmt::format("{}, {}, {}", colour.x, colour.y, colour.z)});
}

}  // namespace substep::sim
