#include "simulation/field_packer.hpp"

#include "core/field_data.hpp"

#include <fmt/format.h>

namespace substep::sim {

FieldPacker::FieldPacker(const SimulationCore& core, const FieldView& view)
    : core_(core),
      array_(field_array(view.field.name)),
      cells_(view.field.size.x * view.field.size.y),
      pack_(core.device
                .build({"common/values.cl", "common/pack_field.cl"},
                       "-DSCALAR=" + ValueType{view.field.type.scalar}.name())
                .kernel("pack_plane", {{"lanes", static_cast<cl_uint>(view.field.type.lanes())},
                                       {"components", static_cast<cl_uint>(view.field.type.components)}})) {
  configure(view);
  launch(core.device.setup_queue(), nullptr, 0, 0);  // Some drivers compile a kernel at its first launch.
}

void FieldPacker::configure(const FieldView& view) const {
  // With no range at all, what lies above it is at one end, and the rest at the other.
  const double scale = std::clamp(1.0 / (view.high - view.low), -1e30, 1e30);
  pack_.set({{"first_cell", static_cast<cl_uint>(view.slice * cells_)},
             {"component", static_cast<cl_uint>(view.component.value_or(Component::x))},
             {"is_colour", view.component ? 0U : 1U},
             {"low", unconverted(static_cast<cl_float>(view.low))},
             {"scale", unconverted(static_cast<cl_float>(scale))}});
}

void FieldPacker::launch(cl_command_queue queue, cl_mem target, std::size_t offset, std::size_t cells) const {
  pack_.set({{"values", core_.store.find(array_)->buffer},
             {"cells", static_cast<cl_uint>(cells)},
             {"packed", target},
             {"first_word", cl_ulong{offset / snapshot::bytes_per_cell}}});
  pack_.launch(queue, core_.device.covering(cells_));
}

DrawnField describe_plane(const FieldView& view, const Box& box) {
  const FieldSpec& field = view.field;
  std::string label = field.name;
  if (view.component && (field.type.components > 1 || view.component == Component::length)) {
    label += fmt::format(".{}", component_names.at(static_cast<std::size_t>(*view.component)));
  }
  if (field.size.z) label += fmt::format(" at z = {}", view.slice);
  return {.label = label,
          .width = field.size.x,
          .height = field.size.y,
          .is_colour = !view.component,
          .low = view.low,
          .high = view.high,
          .box = box,
          .z = box.low.z + box.size().z * share_of(2 * view.slice + 1, 2 * field.size.z.value_or(1)),
          .wraps = field.wraps};
}

}  // namespace substep::sim
