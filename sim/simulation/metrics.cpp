#include "simulation/metrics.hpp"

#include "base/text.hpp"
#include "core/field_data.hpp"
#include "core/reals.hpp"
#include "core/spelling.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/vec4.hpp>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

// Enough to keep a large GPU's memory busy. A CPU's work-items each read a run of their own.
constexpr std::size_t most_gpu_rows = 65'536;
constexpr std::size_t most_cpu_rows = 4096;
// For each metric. The host joins these in double precision, and a float still counts the items of one exactly.
constexpr std::size_t result_rows = 128;
constexpr std::size_t widest_row_bytes = 4 * sizeof(double);

struct Quantity {
  const ParticleStore::Array* array = nullptr;
  const FieldSpec* field = nullptr;
  std::size_t components = 1;
  Component component = Component::x;
};

Quantity find_quantity(const std::string& text, const Scene& scene, const ParticleStore& store) {
  const std::string name = text.substr(0, text.find('.'));
  std::vector<std::string> known;
  for (const ParticleStore::Array& array : store.arrays()) {
    const ArraySpec& spec = array.spec;
    const bool offered = spec.exported || array.by_id || spec.name == "position" || spec.name == "velocity";
    if (offered && spec.name != "look" && SavedState::is_per_particle(spec.name)) known.push_back(spec.name);
  }
  for (const FieldSpec& field : scene.fields()) known.push_back(field.name);
  check_known("array or field", {name}, known);

  const auto field = std::ranges::find(scene.fields(), name, &FieldSpec::name);
  Quantity quantity{.field = field != scene.fields().end() ? &*field : nullptr};
  quantity.array = store.find(quantity.field != nullptr ? field_array(name) : name);
  const std::size_t stored = quantity.array->spec.type.components;
  quantity.components = name == "position" || name == "velocity" ? 3 : stored;  // Their w is no part of their length.
  if (stored == 1 && name == text) return quantity;

  std::vector<std::string> parts;
  for (std::size_t index = 0; index < component_names.size(); ++index) {
    const bool is_length = static_cast<Component>(index) == Component::length;
    if (is_length ? stored > 4 : index >= stored) continue;
    parts.push_back(fmt::format("{}.{}", name, component_names.at(index)));
    quantity.component = static_cast<Component>(index);
    if (parts.back() == text) return quantity;
  }
  throw InputError(fmt::format("'{}' holds {}, so write {}, not '{}'", name, quantity.array->spec.type.name(),
                               join(parts, " or "), excerpt(text)));
}

// A float holds the smaller types exactly.
Precision row_precision(ValueType type, const KernelDevice& device) {
  const bool is_wide = type.resolved(device.precision()).scalar != ValueType::Scalar::float32 &&
                       ValueType{type.scalar}.bytes(device.precision()) >= sizeof(cl_int);
  return is_wide && device.info().double_precision ? Precision::float64 : Precision::float32;
}

double join_rows(std::span<const double> rows, MetricSpec::Reduction reduction, double shift) {
  using enum MetricSpec::Reduction;
  double result = reduction == sum || reduction == mean ? 0.0 : rows[0];
  double count = 0.0;
  for (; !rows.empty(); rows = rows.subspan(4)) {
    count += rows[2];
    if (reduction == sum || reduction == mean) {
      result += std::isfinite(rows[0]) ? rows[0] + rows[1] : rows[0];
    } else if (std::isnan(rows[0]) || (reduction == least ? rows[0] < result : rows[0] > result)) {
      result = rows[0];
    }
  }
  if (reduction == sum) return result + shift * count;
  if (count == 0.0) return std::nan("");
  return shift + (reduction == mean ? result / count : result);
}

}  // namespace

Metrics::Metrics(SimulationCore& core, const Scene& scene, std::span<const MetricSpec> specs, bool has_absent)
    : core_(core),
      has_absent_(has_absent),
      rows_(core.device.allocate_bytes((core.device.is_cpu() ? most_cpu_rows : most_gpu_rows) * widest_row_bytes)),
      results_(core.device.allocate_bytes(specs.size() * result_rows * widest_row_bytes)),
      readback_(core.device.make_readback(results_)) {
  for (const MetricSpec& spec : specs) {
    try {
      reducers_.push_back(make_reducer(scene, spec));
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}metrics.{}: {}", scene.place_of("metrics." + spec.name), spec.name, error.what()));
    }
  }
}

Metrics::Reducer Metrics::make_reducer(const Scene& scene, const MetricSpec& spec) const {
  const KernelDevice& device = core_.device;
  const Quantity quantity = find_quantity(spec.quantity, scene, core_.store);
  const ArraySpec& array = quantity.array->spec;
  const Precision precision = row_precision(array.type, device);
  const Program program = device.build({"common/values.cl", "common/metrics.cl"},
                                       fmt::format("-DSCALAR={} {}", ValueType{array.type.scalar}.name(),
                                                   precision == Precision::float64 ? "-DWIDE_IS_DOUBLE" : ""));

  const std::size_t items = quantity.field != nullptr ? quantity.field->size.cells() : core_.count();
  const WorkGroups groups = device.covering(std::min(items, device.is_cpu() ? most_cpu_rows : most_gpu_rows));
  const auto rows = static_cast<cl_uint>(groups.count * groups.size);
  const cl_uint run = divide_up(static_cast<cl_uint>(items), rows);
  const glm::dvec3 origin = array.name == "position" ? core_.placement().origin : glm::dvec3();
  const glm::vec4 shift(origin, 0.0F);
  const auto axis = static_cast<int>(quantity.component);
  const auto reduction = static_cast<cl_uint>(spec.reduction);
  const std::size_t first_result = reducers_.size() * result_rows * widest_row_bytes / (4 * bytes_per_real(precision));
  return {.spec = spec,
          .array = array.name,
          .of_particles = quantity.field == nullptr,
          .precision = precision,
          .shift = axis < 3 ? origin[axis] : 0.0,
          .values = program.kernel("reduce_values", {{"items", static_cast<cl_uint>(items)},
                                                     {"lanes", static_cast<cl_uint>(array.type.lanes())},
                                                     {"components", static_cast<cl_uint>(quantity.components)},
                                                     {"component", static_cast<cl_uint>(quantity.component)},
                                                     {"shift", unconverted(shift)},
                                                     {"reduction", reduction},
                                                     {"spacing", device.is_cpu() ? run : 1U},
                                                     {"stride", device.is_cpu() ? 1U : rows},
                                                     {"run", run},
                                                     {"rows", rows_}}),
          .rows = program.kernel("reduce_rows", {{"rows", rows_},
                                                 {"row_count", rows},
                                                 {"reduction", reduction},
                                                 {"results", results_},
                                                 {"first_result", static_cast<cl_uint>(first_result)}}),
          .groups = groups};
}

// A user's kernel may have exchanged any of the arrays since the last launch.
Readback* Metrics::enqueue(cl_command_queue queue) const {
  const ParticleStore& store = core_.store;
  for (const Reducer& reducer : reducers_) {
    const ParticleStore::Array& array = *store.find(reducer.array);
    const bool skips_absent = has_absent_ && reducer.of_particles;
    reducer.values.set({{"values", array.buffer},
                        {"position", skips_absent ? store.position() : nullptr},
                        {"id", skips_absent && array.by_id ? store.buffer_or_null("id") : nullptr}});
    reducer.values.launch(queue, reducer.groups);
    reducer.rows.launch(queue, core_.device.covering(result_rows));
  }
  return readback_.get();
}

std::vector<Diagnostic> Metrics::values_in(const Readback::Copy& copy) const {
  std::vector<Diagnostic> values;
  for (const Reducer& reducer : reducers_) {
    const MetricSpec& spec = reducer.spec;
    const auto bytes = std::span(copy.bytes)
                           .subspan(values.size() * result_rows * widest_row_bytes,
                                    result_rows * 4 * bytes_per_real(reducer.precision));
    const std::string meaning =
        fmt::format("The {} of {}.", reduction_names.at(static_cast<std::size_t>(spec.reduction)), spec.quantity);
    values.push_back({.key = spec.name,
                      .label = spec.name,
                      .help = spec.help.empty() ? meaning : spec.help,
                      .value = join_rows(decode_reals(bytes, reducer.precision), spec.reduction, reducer.shift)});
  }
  return values;
}

}  // namespace substep::sim
