#include "solvers/custom/bound_kernel.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

using UseKind = UserArrays::Use::Kind;

// As a float it is -2.9e-16, which no kernel is likely to write.
constexpr cl_uint unwritten_mark = 0xA5A5A5A5;

}  // namespace

BoundKernel::BoundKernel(const Make& make, const Signature& signature, const Parameters& parameters,
                         const SimulationCore& core, UserArrays& arrays)
    : core_(&core),
      arrays_(&arrays),
      arguments_(bind(signature, parameters)),
      field_(field_run_over()),
      kernel_(make(field_)),
      range_(field_ != nullptr
                 ? KernelRange::over_cells(kernel_, signature, core.device, field_->size)
                 : KernelRange::over_particles(kernel_, signature, core.device, core.store.padded_count())) {
  const std::vector<UserArrays::Use> of_particles = uses(UseKind::array);
  if (core.count() == 0 && field_ == nullptr) {
    throw InputError(
        "it would run over the particles, and the scene has none. To run over a field, it must write one, "
        "and take neither 'count' nor an array that is not const");
  }
  if (core.count() == 0 && takes_neighbours()) throw InputError("NEIGHBOURS needs particles, and the scene has none");
  const auto by_id =
      std::ranges::find_if(of_particles, [&](const auto& use) { return core.store.find(use.name)->by_id; });
  if (arrays.is_sorted() && by_id != of_particles.end() && field_ == nullptr && !kernel_.takes("id")) {
    throw InputError(
        fmt::format("this solver sorts its particles, so take global const uint* id, and use {}[id[i]]", by_id->name));
  }
}

BoundKernel::Arguments BoundKernel::bind(const Signature& signature, const Parameters& parameters) const {
  using Kind = Signature::Argument::Kind;
  Arguments arguments;
  for (const Signature::Argument& argument : signature.arguments) {
    if (UserGrid::is_own_argument(argument.name)) {
      arguments.takes_neighbours = true;
    } else if (argument.kind == Kind::local_array) {
      throw InputError(fmt::format("declare the local array '{}' inside the kernel, with a fixed size", argument.name));
    } else if (argument.kind == Kind::array) {
      arguments.pointers.push_back({argument.name, arrays_->use_of(argument)});
    } else {
      arguments.values.emplace_back(argument, parameters, core_->device.precision());
    }
  }
  return arguments;
}

// The field whose second buffer it takes, or else the first that it may write. Null if it runs over the particles.
const FieldSpec* BoundKernel::field_run_over() const {
  const std::vector<UserArrays::Use> fields = uses(UseKind::field);
  if (std::ranges::any_of(arguments_.values, &ValueArgument::is_count) || !uses(UseKind::acceleration).empty() ||
      std::ranges::any_of(uses(UseKind::array), &UserArrays::Use::written)) {
    return nullptr;
  }
  auto found = std::ranges::find_if(fields, &UserArrays::Use::next);
  if (found == fields.end()) found = std::ranges::find_if(fields, &UserArrays::Use::written);
  return found != fields.end() ? found->field : nullptr;
}

bool BoundKernel::reads_mouse() const {
  return std::ranges::any_of(arguments_.values, &ValueArgument::is_of_mouse);
}

std::vector<UserArrays::Use> BoundKernel::uses(UseKind kind) const {
  std::vector<UserArrays::Use> found;
  for (const Pointer& pointer : arguments_.pointers) {
    if (pointer.use.kind == kind) found.push_back(pointer.use);
  }
  return found;
}

void BoundKernel::configure(const Parameters& parameters, const UserGrid* grid) const {
  if (takes_neighbours() && grid != nullptr) grid->bind(kernel_);
  for (const ValueArgument& value : arguments_.values) value.configure(kernel_, parameters, core_->count());
}

// Only a kernel with a work-item for each cell is asked to write them all, and only cells that can hold the mark.
bool BoundKernel::starts_as_copy(const UserArrays::Use& use) const {
  return use.field == nullptr || field_ == nullptr || use.field->size != field_->size ||
         use.field->type.bytes(core_->device.precision()) < sizeof(unwritten_mark);
}

void BoundKernel::enqueue(cl_command_queue queue, const Moment& moment, const Slice& slice) const {
  for (const auto& [argument, use] : arguments_.pointers) {
    cl_mem buffer = arrays_->buffer(use);
    if (use.next && slice.first_tile == 0 && starts_as_copy(use)) {
      const ParticleStore::Array& array = *core_->store.find(use.name);
      enqueue_copy(queue, array.buffer, buffer, array.bytes);
    }
    kernel_.set({{argument, buffer}});
  }
  for (const ValueArgument& value : arguments_.values) value.follow(kernel_, moment);
  range_.launch(queue, kernel_, slice);
  if (slice.first_tile + slice.tiles < range_.tiles()) return;
  for (const Pointer& pointer : arguments_.pointers) {
    if (pointer.use.next) arrays_->exchange(pointer.use);
  }
}

void BoundKernel::mark_second_buffers(cl_command_queue queue) const {
  for (const UserArrays::Use& use : uses(UseKind::field)) {
    if (!use.next || starts_as_copy(use)) continue;
    enqueue_fill(queue, arrays_->buffer(use), unconverted(unwritten_mark), 0, core_->store.find(use.name)->bytes);
  }
}

void BoundKernel::check_second_buffers(cl_command_queue queue) const {
  for (const UserArrays::Use& use : uses(UseKind::field)) {
    if (!use.next || starts_as_copy(use)) continue;
    const ParticleStore::Array& array = *core_->store.find(use.name);
    std::vector<cl_uint> words(array.bytes / sizeof(cl_uint));
    check(clEnqueueReadBuffer(queue, array.buffer, CL_TRUE, 0, array.bytes, words.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    // The fourth lane of a vector of three holds nothing.
    const ValueType type = use.field->type;
    const std::size_t per_cell = type.bytes(core_->device.precision()) / sizeof(cl_uint);
    const std::size_t used = std::max<std::size_t>(per_cell * type.components / type.lanes(), 1);
    std::size_t unwritten = 0;
    for (auto cell = words.begin(); cell != words.end(); cell += static_cast<std::ptrdiff_t>(per_cell)) {
      unwritten += std::count(cell, cell + static_cast<std::ptrdiff_t>(used), unwritten_mark) > 0 ? 1U : 0U;
    }
    if (unwritten < 2) continue;  // Among millions of random numbers, one may be the mark.
    throw InputError(
        fmt::format("it must write the whole of every cell of next_{0}, and left {1} of them; for a cell that "
                    "stays as it is, write next_{0}[CELL] = {0}[CELL]",
                    use.field->name, with_commas(unwritten)));
  }
}

}  // namespace substep::sim
