#include "solver/snapshot_packer.hpp"

namespace substep::sim {

SnapshotPacker::SnapshotPacker(const ParticleStore& store, const cl::Program& program)
    : store_(store), pack_(program, "pack_snapshot") {
  // Some drivers compile a kernel at its first launch, which is better done now than in the first frame.
  const cl::Buffer none;
  set_arguments(pack_, none, none, none, none, none, none, cl_uint{0});
  store.real().set_argument(pack_, 7, {0, 0, 0, 0});
  store.real().set_argument(pack_, 8, {0});
  launch(store.side_queue()(), pack_, store.covering(store.count()));
}

void SnapshotPacker::prepare(const Parameters& parameters) {
  Extent frame = store_.placement().extent;
  if (const double radius = parameters.number("camera.radius"); radius > 0.0) {
    frame = {.centre = parameters.vector("camera.centre"), .radius = radius};
  }
  const glm::dvec3 centre = frame.centre - store_.placement().origin;
  store_.real().set_argument(pack_, 7, {centre.x, centre.y, centre.z, 1.0 / frame.radius});
  const bool by_speed = parameters.word("look.colour") == "speed";
  store_.real().set_argument(pack_, 8, {by_speed ? 1.0 / parameters.number("look.top_speed") : 0.0});
}

void SnapshotPacker::enqueue(cl_command_queue queue, cl_mem target) {
  set_arguments(pack_, store_.position(), store_.velocity(), store_.look(), store_.buffer_or_null("id"),
                store_.buffer_or_null("tone"), retained<cl::Buffer>(target), store_.count());
  launch(queue, pack_, store_.covering(store_.count()));
}

}  // namespace substep::sim
