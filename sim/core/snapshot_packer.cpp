#include "core/snapshot_packer.hpp"

#include "core/snapshot_layout.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

enum class ToneSource : cl_uint { own, speed, field, species };

// Of the top speed. Slower water throws no spray, however thin it is.
constexpr double spraying_speed = 0.6;
// Radii that differ by a smaller share are one size, rounded differently.
constexpr double least_size_spread = 1e-3;

ToneSource tone_source_for(Colouring colouring) {
  switch (colouring) {
    case Colouring::own: return ToneSource::own;
    case Colouring::speed: return ToneSource::speed;
    case Colouring::species: return ToneSource::species;
    default: return ToneSource::field;
  }
}

}  // namespace

SnapshotPacker::SnapshotPacker(const KernelDevice& device, const ParticleStore& store, const Program& program)
    : store_(store), groups_(device.covering(std::max(store.count(), 1U))), pack_(program.kernel("pack_snapshot")) {
  // Some drivers compile a kernel at its first launch, which is better done now than in the first frame.
  configure({}, std::nullopt, 1.0);
  launch(device.setup_queue(), nullptr, 0);
}

SnapshotPacker::NamedArray SnapshotPacker::array_for(Use use, const std::string& name) const {
  if (name.empty()) return {};
  const char* what = use == Use::colour ? "colour" : "size";
  const ParticleStore::Array* array = store_.find(name);
  if (array == nullptr)
    throw InputError(fmt::format("there is no array '{}' to take each particle's {} from", name, what));
  const ValueType type = array->spec.type;
  if (use == Use::colour ? type.components == 3 || type.components == 4 : type.components == 1) {
    if (type.scalar == ValueType::Scalar::float32) return {.floats = name};
    if (type.scalar == ValueType::Scalar::real) return {.reals = name};
  }
  throw InputError(fmt::format("the array '{}' is of type {}, but a particle's {} must be {}", name, type.name(), what,
                               use == Use::colour ? "a float3, float4, real3 or real4" : "a float or a real"));
}

void SnapshotPacker::configure(const Appearance& appearance, const std::optional<ColourScale>& scale,
                               double top_speed) {
  colours_ = array_for(Use::colour, appearance.colour_array);
  sizes_ = array_for(Use::size, appearance.size_array);
  const snapshot::Layout layout = layout_of(appearance, store_.count());
  bytes_ = layout.bytes();

  const ColourScale tone = scale.value_or(ColourScale{.colouring = Colouring::own});
  const bool by_species = tone.colouring == Colouring::species;

  // A radius goes with the cube root of a mass.
  const Placement& placement = store_.placement();
  const double smallest = std::cbrt(placement.smallest_mass);
  const double sizes = std::cbrt(placement.largest_mass) - smallest;
  const double per_size = sizes > least_size_spread * smallest ? 1.0 / sizes : 0.0;
  const bool by_radius = appearance.trait == snapshot::Trait::radius;
  const double per_radius = 1.0 / appearance.frame.radius;

  pack_.set({{"centre", reals(from_glm(appearance.frame.centre - placement.origin))},
             {"per_radius", reals(Vector3{per_radius, per_radius, appearance.field ? 0.0 : per_radius})},
             {"has_extras", layout.has_extras ? 1U : 0U},
             {"per_top_speed", 1.0 / top_speed},
             {"tone_source", static_cast<cl_uint>(tone_source_for(tone.colouring))},
             {"species", by_species ? static_cast<cl_uint>(tone.span) : 1U},
             {"field", tone.field.buffer},
             {"field_stride", tone.field.stride},
             {"field_component", tone.field.component},
             {"tone_scale", tone.scale / tone.span},
             {"tone_offset", by_species ? 0.5 / tone.span : 0.0},
             {"trait_source", static_cast<cl_uint>(appearance.trait)},
             {"emptiness", appearance.emptiness.buffer},
             {"emptiness_stride", appearance.emptiness.stride},
             {"emptiness_component", appearance.emptiness.component},
             {"trait_scale", by_radius ? per_size : 1.0 / (spraying_speed * top_speed)},
             {"trait_offset", -smallest * per_size},
             {"hides_massless", appearance.has_absent ? 1U : 0U}});
}

// A user's kernel may have exchanged any of the arrays since the last launch.
void SnapshotPacker::launch(cl_command_queue queue, cl_mem target, cl_uint count) const {
  pack_.set({{"position", store_.position()},
             {"velocity", store_.velocity()},
             {"look", store_.look()},
             {"id", store_.buffer_or_null("id")},
             {"own_tone", store_.buffer_or_null("tone")},
             {"float_colour", store_.buffer_or_null(colours_.floats)},
             {"real_colour", store_.buffer_or_null(colours_.reals)},
             {"float_size", store_.buffer_or_null(sizes_.floats)},
             {"real_size", store_.buffer_or_null(sizes_.reals)},
             {"packed", target},
             {"count", count}});
  pack_.launch(queue, groups_);
}

}  // namespace substep::sim
