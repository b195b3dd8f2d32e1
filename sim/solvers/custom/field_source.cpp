#include "solvers/custom/field_source.hpp"

#include "core/field_data.hpp"
#include "sim_files.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

// In hexadecimal, which loses no digit. A device with no doubles refuses a literal without the f.
std::string real3_literal(glm::dvec3 vector, Precision precision) {
  const auto literal = [&](double value) {
    return precision == Precision::float64 ? fmt::format("{:a}", value)
                                           : fmt::format("{:a}f", static_cast<double>(static_cast<float>(value)));
  };
  return fmt::format("((real3)({}, {}, {}))", literal(vector.x), literal(vector.y), literal(vector.z));
}

// In cells, or 0 where it would not pay: a smaller field stays in the cache, and a larger cell keeps the memory busy.
// The distance is what the device works on at once. From half of that to twice it is within 3%.
std::size_t read_ahead(const FieldSpec& field, const FieldSize& range, const KernelDevice& device) {
  constexpr std::size_t least_bytes = 32U << 20U;
  constexpr std::size_t largest_cell = 8;
  const std::size_t bytes = field_bytes(field.size, field.type, device.precision());
  const bool pays =
      !range.z && field.size == range && bytes >= least_bytes && bytes <= largest_cell * range.x * range.y;
  return pays ? items_at_once(device.info()) : 0;
}

std::string functions_of(const FieldSpec& field, const FieldSize& range, const KernelDevice& device) {
  const ValueType cell = field.type.resolved(device.precision());
  const ValueType mixed{cell.is_whole() ? ValueType::Scalar::float32 : cell.scalar, cell.components};
  const std::string scalar = ValueType{mixed.scalar}.name();
  std::string lines = fmt::format("enum {{ substep_ahead_{0} = {1}, substep_ahead_next_{0} = 0 }};\n", field.name,
                                  read_ahead(field, range, device));
  for (const char* prefix : {"", "next_"}) {
    lines += fmt::format("SUBSTEP_SHAPE({}{}, {}, {}, {}, {})\n", prefix, field.name, field.size.x, field.size.y,
                         field.size.z.value_or(1), field.wraps);
  }
  lines +=
      fmt::format("SUBSTEP_SAMPLER({0}, {1}, {2}, {3}, convert_{2})\n", field.name, cell.name(), mixed.name(), scalar);
  if (cell.is_whole()) return lines;
  return lines + fmt::format("SUBSTEP_ADDER({}, {}, {}, {}, {})\n", field.name, cell.name(), scalar, cell.components,
                             cell.lanes());
}

}  // namespace

std::string field_source(std::span<const FieldSpec> fields, const Box& box, const FieldSize& range,
                         const KernelDevice& device) {
  const Precision precision = device.precision();
  std::string source = fmt::format("#define BOX_LOW {}\n#define BOX_HIGH {}\n", real3_literal(box.low, precision),
                                   real3_literal(box.high, precision));
  source += fmt::format("#define SUBSTEP_WIDTH {}u\n#define SUBSTEP_HEIGHT {}u\n#define SUBSTEP_DEPTH {}u\n", range.x,
                        range.y, range.z.value_or(1));
  for (const char* file : {"custom/deposit_scale.cl", "custom/fields.cl"}) {
    source += fmt::format("#line 1 \"{}\"\n{}", file, sim_files::read(fmt::format("kernels/{}", file)));
  }
  for (const FieldSpec& field : fields) source += functions_of(field, range, device);
  return source;
}

}  // namespace substep::sim
