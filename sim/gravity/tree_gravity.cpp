// Barnes and Hut's method, on a tree that is built afresh in every step. kernels/tree/ has the details.

#include "gravity/stepped_gravity.hpp"
#include "primitives/key_sort.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::sim {
namespace {

constexpr std::size_t summary_reals = 16;
constexpr std::size_t node_reals = 16;
constexpr cl_uint summary_fan = 8;
constexpr double even_radii = 8.0;  // Keys are evenly spaced within this many radii of the initial particles.

class TreeGravity final : public SteppedGravity {
 public:
  explicit TreeGravity(ParticleStore& particles)
      : SteppedGravity(particles, particles.count(), 1),
        lanes_(particles.device().kind == DeviceKind::cpu ? 8 : 1),
        sort_(particles, particles.count()),
        sorted_(particles.allocate(4 * particles.padded_count())),
        summaries_(particles.allocate(summary_reals * particles.count() / (summary_fan - 1))),
        nodes_(particles.allocate(node_reals * 2 * particles.count())),
        program_(particles.build({"common/roots.cl", "tree/node.cl", "tree/build.cl", "tree/walk.cl"},
                                 fmt::format("-DLANES={}", lanes_))),
        make_nodes_(program_, "make_nodes"),
        walks_{cl::Kernel(program_, "walk_forces"), cl::Kernel(program_, "walk_measuring")} {
    particles.side_queue().enqueueFillBuffer(sorted_, cl_uint{0}, 0, sorted_.getInfo<CL_MEM_SIZE>());
    Passes tree{key_pass()};
    tree.insert(tree.end(), sort_.passes().begin(), sort_.passes().end());

    cl::Kernel gather(program_, "gather_bodies");
    set_arguments_from(gather, 1, midpoint, sort_.order(), sorted_);
    tree.push_back(item_pass("gather", {particles, gather, particles.count(), Effort::light}));
    tree.push_back(summary_pass());

    set_arguments_from(make_nodes_, 1, sort_.sorted_keys(), sorted_, summaries_, nodes_, particles.count());
    tree.push_back(
        item_pass("nodes", {particles, make_nodes_, 2 * (std::size_t{particles.count()} - 1), Effort::light}));
    tree.back().phase.tiles_per_wave /= 4;
    tree.push_back(walk_pass());
    passes.insert(passes.begin(), tree.begin(), tree.end());
  }

 private:
  [[nodiscard]] Pass key_pass() const {
    cl::Kernel keys(program_, "find_keys");
    const Placement& placement = store().placement();
    const glm::dvec3 centre = placement.extent.centre - placement.origin;
    store().real().set_argument(keys, set_arguments_from(keys, 1, midpoint, sort_.keys()),
                                {centre.x, centre.y, centre.z, 1.0 / (even_radii * placement.extent.radius)});
    return item_pass("keys", {store(), keys, store().count(), Effort::light});
  }

  [[nodiscard]] Pass summary_pass() const {
    const auto levels = std::make_shared<std::vector<ItemLauncher>>();
    cl_uint2 places{};
    for (cl_uint size = store().count() / summary_fan; size > 0; size /= summary_fan) {
      cl::Kernel summarise(program_, "summarise");
      set_arguments_from(summarise, 1, sorted_, summaries_, static_cast<cl_uint>(levels->size()), places);
      levels->emplace_back(store(), summarise, size, Effort::light);
      places = {{places.s[1], places.s[1] + size}};
    }
    const Phase phase{.name = "summaries", .scratch_only = true};
    return {phase,
            [levels](cl_command_queue queue, const Slice& /*slice*/) {
              for (ItemLauncher& level : *levels) level.enqueue_all(queue);
            },
            [levels](cl_command_queue queue) { levels->front().rehearse(queue); }};
  }

  [[nodiscard]] Pass walk_pass() {
    Passes both;
    for (cl::Kernel& walk : walks_) {
      set_arguments_from(walk, 1, nodes_, sorted_, sort_.order(), sums, store().count());
      both.push_back(item_pass(both.empty() ? "forces" : "forces + energy",
                               {store(), walk, divide_up<std::size_t>(store().count(), lanes_), Effort::heavy}));
    }
    Phase phase = both[0].phase;
    phase.tiles_per_wave = std::max<std::uint64_t>(phase.tiles_per_wave / lanes_, store().device().compute_units);
    return {phase,
            [this, both](cl_command_queue queue, const Slice& slice) {
              both[measuring(slice.step) ? 1 : 0].enqueue(queue, slice);
            },
            [both](cl_command_queue queue) {
              for (const Pass& pass : both) pass.rehearse(queue);
            }};
  }

  void prepare_forces(const Parameters& parameters) override {
    store().real().set_argument(make_nodes_, 6, {1.0 / parameters.number("gravity.theta")});
    for (cl::Kernel& walk : walks_)
      store().real().set_argument(walk, 6, {std::pow(parameters.number("gravity.softening"), 2)});
  }

  std::size_t lanes_;
  KeySort sort_;
  cl::Buffer sorted_;
  cl::Buffer summaries_;
  cl::Buffer nodes_;
  cl::Program program_;
  cl::Kernel make_nodes_;
  std::array<cl::Kernel, 2> walks_;
};

}  // namespace

std::size_t tree_bytes_per_body(const RealType& real) {
  return KeySort::bytes_per_key + (4 + 3 + 2 * node_reals) * real.bytes();
}

std::unique_ptr<Solver> make_tree_gravity(ParticleStore& store) {
  return std::make_unique<TreeGravity>(store);
}

}  // namespace substep::sim
