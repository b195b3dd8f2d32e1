#include "solver/snapshot_packer.hpp"

#include <cmath>

namespace substep::sim {
namespace {

enum class ToneSource : cl_uint { own, speed, field, species };

// Of the top speed. Slower water throws no spray, however thin it is.
constexpr double spraying_speed = 0.6;

cl::Buffer buffer_of(const ParticleField& field) {
  return field.buffer != nullptr ? *field.buffer : cl::Buffer();
}

}  // namespace

SnapshotPacker::SnapshotPacker(const ParticleStore& store, const cl::Program& program)
    : store_(store), pack_(program, "pack_snapshot") {
  // Some drivers compile a kernel at its first launch, which is better done now than in the first frame.
  const cl::Buffer none;
  set_arguments(pack_, none, none, none, none, cl_uint{0}, none, none);
  configure({}, std::nullopt, 1.0);
  launch(store.side_queue()(), pack_, store.covering(store.count()));
}

void SnapshotPacker::prepare(const Appearance& appearance, const Parameters& parameters) {
  configure(appearance, appearance.chosen_gauge(parameters), parameters.number("look.top_speed"));
}

void SnapshotPacker::configure(const Appearance& appearance, const std::optional<Gauge>& chosen, double top_speed) {
  const Gauge gauge = chosen.value_or(Gauge{});
  ToneSource source = chosen ? ToneSource::field : ToneSource::own;
  if (gauge.word == "speed") source = ToneSource::speed;
  if (gauge.word == "species") source = ToneSource::species;
  const bool by_species = source == ToneSource::species;

  const Placement& placement = store_.placement();
  const double smallest = std::cbrt(placement.smallest_mass);
  const double sizes = std::cbrt(placement.largest_mass) - smallest;
  const double per_size = sizes > 1e-3 * smallest ? 1.0 / sizes : 0.0;
  const bool by_radius = appearance.trait == snapshot::Trait::radius;

  const glm::dvec3 centre = appearance.frame.centre - placement.origin;
  pack_.setArg(7, buffer_of(gauge.field));
  pack_.setArg(8, buffer_of(appearance.emptiness));
  store_.real().set_argument(pack_, 9, {centre.x, centre.y, centre.z, 1.0 / appearance.frame.radius});
  pack_.setArg(10, cl_uint4{{static_cast<cl_uint>(source), static_cast<cl_uint>(appearance.trait),
                             by_species ? static_cast<cl_uint>(gauge.span) : 1U, 0}});
  pack_.setArg(11, cl_uint4{{gauge.field.stride, gauge.field.component, appearance.emptiness.stride,
                             appearance.emptiness.component}});
  store_.real().set_argument(pack_, 12,
                             {gauge.scale / gauge.span, by_species ? 0.5 / gauge.span : 0.0,
                              by_radius ? per_size : 1.0 / (spraying_speed * top_speed), -smallest * per_size});
}

void SnapshotPacker::enqueue(cl_command_queue queue, cl_mem target) {
  set_arguments(pack_, store_.position(), store_.velocity(), store_.look(), retained<cl::Buffer>(target),
                store_.count(), store_.buffer_or_null("id"), store_.buffer_or_null("tone"));
  launch(queue, pack_, store_.covering(store_.count()));
}

}  // namespace substep::sim
