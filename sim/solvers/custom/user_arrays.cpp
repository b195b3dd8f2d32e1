#include "solvers/custom/user_arrays.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "core/spelling.hpp"
#include "io/column_arrays.hpp"
#include "io/field_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace substep::sim {
namespace {

constexpr std::string_view next_prefix = "next_";
constexpr std::string_view deposits_prefix = "substep_sums_";  // As DEPOSITS spells it.
constexpr const char* unsorted_ids = "ids in order";

std::string without_next(const std::string& argument) {
  return argument.substr(argument.starts_with(next_prefix) ? next_prefix.size() : 0);
}

bool any_writes(const std::vector<Signature>& kernels, const std::string& array) {
  return std::ranges::any_of(kernels, [&](const Signature& kernel) {
    return std::ranges::any_of(kernel.arguments, [&](const Signature::Argument& argument) {
      return argument.writable && without_next(argument.name) == array;
    });
  });
}

std::size_t deposit_bytes(const FieldSpec& field) {
  return field.size.cells() * field.type.lanes() * sizeof(cl_long);
}

}  // namespace

std::size_t checked_field_bytes(const Scene& scene, const DeviceInfo& device) {
  std::size_t total = 0;
  std::size_t largest_plane = 0;
  for (const FieldSpec& field : scene.fields()) {
    // Before it is built, only its text can tell.
    const bool takes_deposits = scene.kernel->source.find(fmt::format("DEPOSITS({})", field.name)) != std::string::npos;
    const std::size_t bytes = field_bytes(field.size, field.type, scene.precision());
    const std::size_t sums = takes_deposits ? deposit_bytes(field) : 0;
    total += 2 * bytes + sums;
    largest_plane = std::max(largest_plane, field.size.x * field.size.y * snapshot::bytes_per_cell);
    if (std::max(bytes, sums) <= device.max_buffer_bytes &&
        total + snapshot_copies * largest_plane <= usable_bytes(device))
      continue;
    throw InputError(fmt::format(
        "{}the field '{}' is too large for {}: the fields up to it need {} MiB of its {} MiB, and "
        "a buffer of {} MiB where the limit is {}",
        scene.place_of("fields." + field.name), field.name, device.name,
        with_commas((total + snapshot_copies * largest_plane) >> 20U), with_commas(usable_bytes(device) >> 20U),
        with_commas(std::max(bytes, sums) >> 20U), with_commas(device.max_buffer_bytes >> 20U)));
  }
  return total + snapshot_copies * largest_plane;
}

UserArrays::UserArrays(SimulationCore& core, const Scene& scene, const std::vector<Signature>& kernels,
                       bool own_particles)
    : core_(core), fields_(scene.kernel->fields), carried_(scene.carried), own_particles_(own_particles) {
  if (!own_particles) {
    for (const ParticleStore::Array& array : core.store.arrays()) read_only_.insert(array.spec.name);
  }
  for (const ArraySpec& array : scene.kernel->arrays) add_array(scene, array, kernels);
  for (const FieldSpec& field : fields_) add_field(scene, field);
  if (carried_) add_columns_taken(scene, kernels);
}

void UserArrays::add_array(const Scene& scene, ArraySpec array, const std::vector<Signature>& kernels) {
  const std::string place = scene.place_of("arrays." + array.name);
  if (core_.store.find(array.name) != nullptr) {
    throw InputError(fmt::format("{}the {} solver has an array named '{}' of its own; choose another name", place,
                                 scene.solver, array.name));
  }
  if (array.name == "tone" && is_sorted()) {
    throw InputError(
        fmt::format("{}the {} solver takes no tones; name an array of colours with draw.colour", place, scene.solver));
  }
  const Precision precision = core_.device.precision();
  std::shared_ptr<const std::string> initial = carried_ ? bytes_from_columns(*carried_, array, precision) : nullptr;
  // A column that no kernel changes is saved from the file's own digits.
  if (initial && !any_writes(kernels, array.name)) array.exported = false;
  if (carried_ && !initial && array.name == scene.kernel->colour_array) {
    initial = bytes_from_colours(*carried_, core_.count(), array.type, precision);
  }
  core_.store.add_array({.spec = std::move(array), .by_id = true, .initial = std::move(initial)});
}

void UserArrays::add_columns_taken(const Scene& scene, const std::vector<Signature>& kernels) {
  for (const Signature& kernel : kernels) {
    for (const Signature::Argument& argument : kernel.arguments) {
      const std::optional<ValueType> type = ValueType::named(argument.type);
      const ArraySpec array{.name = without_next(argument.name), .type = type.value_or(ValueType{}), .exported = true};
      const bool known =
          core_.store.find(array.name) != nullptr || find_field(array.name) != nullptr || array.name == "id";
      if (argument.kind != Signature::Argument::Kind::array || !type || known) continue;
      if (bytes_from_columns(*carried_, array, core_.device.precision())) add_array(scene, array, kernels);
    }
  }
}

void UserArrays::add_field(const Scene& scene, const FieldSpec& field) {
  const ValueType type = field.type.resolved(core_.device.precision());
  std::shared_ptr<const FieldData> data = field.initial;
  // A scene's precision can be changed after it is read, and a checkpoint's scene is read without its files.
  if (!field.file.empty() && (data ? data->type != type : !scene.resumed)) {
    data = std::make_shared<const FieldData>(load_field(field.file, type));
  }
  if (data && data->size != field.size) {
    throw InputError(fmt::format("{} no longer has the size of the field '{}'", field.file.string(), field.name));
  }
  core_.store.add_array({.spec = ArraySpec{.name = field_array(field.name), .type = field.type},
                         .bytes = field_bytes(field.size, type, core_.device.precision()),
                         .initial = data ? std::shared_ptr<const std::string>(data, &data->bytes) : nullptr});
}

const FieldSpec* UserArrays::find_field(const std::string& name) const {
  const auto found = std::ranges::find(fields_, name, &FieldSpec::name);
  return found != fields_.end() ? &*found : nullptr;
}

void UserArrays::check_type(const Signature::Argument& argument, ValueType type) const {
  const std::optional<ValueType> declared = ValueType::named(argument.type);
  if (declared && declared->resolved(core_.device.precision()) == type.resolved(core_.device.precision())) return;
  throw InputError(fmt::format("'{}' must be global {}*, not {}*", argument.name, type.name(), argument.type));
}

void UserArrays::refuse_unknown(const std::string& name) const {
  if (const CarriedColumn* column = carried_ ? column_named(*carried_, name) : nullptr) {
    throw InputError(
        fmt::format(column->numbers.empty()
                        ? fmt::runtime("the column '{}' holds text, and a kernel can take only numbers")
                        : fmt::runtime("the column '{}' is one number for each particle, such as a global real*"),
                    excerpt(column->name)));
  }
  std::vector<std::string> known;
  for (const ParticleStore::Array& array : core_.store.arrays()) {
    if (SavedState::is_per_particle(array.spec.name) && array.spec.name != "look") known.push_back(array.spec.name);
  }
  if (!own_particles_) known.emplace_back("acceleration");
  for (const FieldSpec& field : fields_) known.push_back(field.name);
  if (carried_) {
    for (const CarriedColumn& column : carried_->columns) known.push_back(argument_name(column.name));
  }
  throw InputError(fmt::format("the array '{}' is not under [arrays]{} in the scene{}", name,
                               fields_.empty() ? "" : " or [fields]", suggestion(name, known)));
}

UserArrays::Use UserArrays::use_of_deposits(const std::string& field) {
  const FieldSpec* found = find_field(field);
  if (found == nullptr)
    throw InputError(fmt::format("DEPOSITS needs a field, and '{}' is not under [fields] in the scene", field));
  if (found->type.is_whole()) {
    throw InputError(
        fmt::format("DEPOSITS needs a field of floats or reals, and '{}' holds {}", field, found->type.name()));
  }
  const std::string name = field_array(field);
  if (!deposits_.contains(name)) deposits_[name] = core_.store.add_derived_bytes(deposit_bytes(*found));
  return {.kind = Use::Kind::deposits, .name = name, .field = found};
}

// A kernel that takes them then works with any solver.
UserArrays::Use UserArrays::use_of_ids(const Signature::Argument& argument) {
  check_type(argument, {ValueType::Scalar::uint32});
  if (argument.writable) throw InputError("'id' can only be read: declare it as global const uint*");
  if (is_sorted()) return {.name = "id"};
  if (core_.store.find(unsorted_ids) == nullptr) {
    std::vector<cl_uint> ids(core_.store.padded_count());
    std::iota(ids.begin(), ids.end(), 0);
    core_.store.add_array({.spec = ArraySpec{.name = unsorted_ids, .type = {ValueType::Scalar::uint32}},
                           .keeping = ParticleStore::Keeping::constant,
                           .initial = std::make_shared<const std::string>(bytes_of(ids))});
  }
  return {.name = unsorted_ids};
}

UserArrays::Use UserArrays::use_of(const Signature::Argument& argument) {
  if (argument.name.starts_with(deposits_prefix)) return use_of_deposits(argument.name.substr(deposits_prefix.size()));
  if (argument.name == "id") return use_of_ids(argument);
  const std::string name = without_next(argument.name);
  if (argument.name == "acceleration" && !own_particles_ && core_.store.find(name) == nullptr) {
    check_type(argument, {.components = 4});
    if (acceleration_ == nullptr)
      acceleration_ = core_.store.add_derived_bytes(4 * core_.device.real_bytes() * core_.store.padded_count());
    return {.kind = Use::Kind::acceleration, .written = true};
  }
  const FieldSpec* field = find_field(name);
  const Use use{.kind = field != nullptr ? Use::Kind::field : Use::Kind::array,
                .name = field != nullptr ? field_array(name) : name,
                .next = name != argument.name,
                .field = field,
                .written = argument.writable};
  const ParticleStore::Array* array = name != "look" ? core_.store.find(use.name) : nullptr;
  if (array == nullptr) refuse_unknown(name);
  check_type(argument, array->spec.type);
  if ((use.written || use.next) && read_only_.contains(use.name)) {
    throw InputError(fmt::format("'{}' is the solver's: declare it as global const {}* {}, and add to 'acceleration'",
                                 argument.name, array->spec.type.name(), name));
  }
  if (use.next && !spares_.contains(use.name)) spares_[use.name] = core_.device.allocate_bytes(array->bytes);
  return use;
}

cl_mem UserArrays::buffer(const Use& use) const {
  if (use.kind == Use::Kind::acceleration) return acceleration_;
  if (use.kind == Use::Kind::deposits) return deposits_.at(use.name);
  return use.next ? spares_.at(use.name) : core_.store.find(use.name)->buffer;
}

}  // namespace substep::sim
