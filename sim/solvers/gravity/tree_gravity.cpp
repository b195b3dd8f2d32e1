// Barnes and Hut's method, with cell-to-cell interactions on a GPU, on a tree that is built afresh in every step.
// kernels/tree/ has the details.

#include "parts/key_sort.hpp"
#include "solvers/gravity/force_kernels.hpp"
#include "solvers/gravity/leapfrog.hpp"
#include "solvers/gravity/methods.hpp"

#include <cmath>

namespace substep::sim {
namespace {

// As in kernels/tree/.
constexpr std::size_t summary_reals = 16;
constexpr std::size_t node_reals = 16;
constexpr cl_uint summary_fan = 8;
constexpr std::size_t team_size = 32;
constexpr std::size_t bodies_in_vector = 8;

// Keys are evenly spaced within this many radii of the initial particles, which holds two galaxies and their tails.
constexpr double even_radii = 8.0;
constexpr std::uint64_t node_cost = 4;  // In light work-items: making a node searches the keys and the summaries.

Program build_tree(const KernelDevice& device, bool in_teams) {
  KernelFiles files{"common/roots.cl", "gravity/variants.cl", "tree/node.cl", "tree/build.cl"};
  if (in_teams) files.insert(files.end(), {"gravity/pair.cl", "primitives/team.cl", "tree/far_field.cl"});
  files.emplace_back(in_teams ? "tree/walk_gpu.cl" : "tree/walk_cpu.cl");
  return device.build(files);
}

class TreeGravity final : public Solver {
 public:
  explicit TreeGravity(SimulationCore& core)
      : core_(core),
        in_teams_(!core.device.is_cpu() && core.device.info().max_group_size >= team_size),
        leapfrog_(core, core.count()),
        sort_(core.device, core.count()),
        sorted_(core.device.allocate_zeros(4 * core.store.padded_count())),
        summaries_(core.device.allocate_reals(summary_reals * core.count() / (summary_fan - 1))),
        nodes_(core.device.allocate_reals(node_reals * 2 * core.count())),
        forces_(core.device.allocate_reals(4 * std::size_t{core.count()})),
        program_(build_tree(core.device, in_teams_)),
        make_nodes_(program_.kernel("make_nodes")),
        walks_(program_, true) {}

  [[nodiscard]] Passes step() override {
    Passes passes{key_pass()};
    passes.insert(passes.end(), sort_.passes().begin(), sort_.passes().end());
    passes.insert(passes.end(),
                  {gather_pass(), summary_pass(), node_pass(), walk_pass(), leapfrog_.integration_pass(forces_, 1)});
    return passes;
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto gravity = parameters.as<GravitySettings>();
    leapfrog_.configure(gravity.newton, at);
    make_nodes_.set({{"per_theta", 1.0 / gravity.theta}});
    walks_ = {program_, is_softened(core_, gravity.newton.softening)};
    walks_.set({{"nodes", nodes_},
                {"bodies", sorted_},
                {"order", sort_.order()},
                {"sums", forces_},
                {"count", core_.count()},
                {"softening2", std::pow(gravity.newton.softening, 2)}});
    if (in_teams_) walks_.set({{"per_theta", 1.0 / gravity.theta}});
  }

  void velocities_changed(cl_command_queue queue) override { leapfrog_.enqueue_midpoints(queue); }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override {
    return leapfrog_.enqueue_diagnostics(queue);
  }
  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return leapfrog_.diagnostics(); }
  [[nodiscard]] std::string likely_cause(FaultKind /*kind*/, const Parameters& parameters) const override {
    return likely_gravity_fault(parameters);
  }

 private:
  [[nodiscard]] Pass key_pass() const {
    const Placement& placement = core_.placement();
    const Kernel keys =
        program_.kernel("find_keys", {{"bodies", leapfrog_.midpoints()},
                                      {"keys", sort_.keys()},
                                      {"centre", reals(from_glm(placement.extent.centre - placement.origin))},
                                      {"per_radius", 1.0 / (even_radii * placement.extent.radius)}});
    return core_.particle_pass("keys", keys, Writes::scratch);
  }

  [[nodiscard]] Pass gather_pass() const {
    const Kernel gather = program_.kernel(
        "gather_bodies", {{"bodies", leapfrog_.midpoints()}, {"order", sort_.order()}, {"sorted", sorted_}});
    return core_.particle_pass("gather", gather, Writes::scratch);
  }

  [[nodiscard]] Pass summary_pass() const {
    std::vector<ItemLauncher> levels;
    cl_uint below_start = 0;
    cl_uint start = 0;
    for (cl_uint size = core_.count() / summary_fan; size > 0; size /= summary_fan) {
      const Kernel summarise = program_.kernel("summarise", {{"bodies", sorted_},
                                                             {"summaries", summaries_},
                                                             {"below", static_cast<cl_uint>(levels.size())},
                                                             {"below_start", below_start},
                                                             {"start", start}});
      levels.emplace_back(core_.device, summarise, size, Effort::light);
      below_start = start;
      start += size;
    }
    const auto enqueue = [levels](cl_command_queue queue, const Slice& /*slice*/) {
      for (const ItemLauncher& level : levels) level.enqueue_all(queue);
    };
    return {.phase = {.name = "summaries", .scratch_only = true},
            .enqueue = enqueue,
            .warm_up = [first = levels.front()](cl_command_queue queue) { first.warm_up(queue); }};
  }

  [[nodiscard]] Pass node_pass() const {
    make_nodes_.set({{"keys", sort_.sorted_keys()},
                     {"bodies", sorted_},
                     {"summaries", summaries_},
                     {"nodes", nodes_},
                     {"count", core_.count()}});
    const std::size_t nodes = 2 * (std::size_t{core_.count()} - 1);
    Pass pass = ItemLauncher(core_.device, make_nodes_, nodes, Effort::light).pass("nodes", Writes::scratch);
    pass.phase.tiles_per_wave /= node_cost;
    return pass;
  }

  [[nodiscard]] ItemLauncher walk_launcher(bool measuring) const {
    const Kernel& walk = measuring ? walks_.measure : walks_.force;
    if (in_teams_) return {core_.device, walk, core_.count(), Effort::heavy, team_size};
    return {core_.device, walk, divide_up<std::size_t>(core_.count(), bodies_in_vector), Effort::heavy};
  }

  [[nodiscard]] Pass walk_pass() const {
    Phase phase = walk_launcher(false).phase("forces", Writes::scratch);
    if (!in_teams_) {
      phase.tiles_per_wave =
          std::max<std::uint64_t>(phase.tiles_per_wave / bodies_in_vector, core_.device.info().compute_units);
    }
    const auto enqueue = [this](cl_command_queue queue, const Slice& slice) {
      const bool measuring = leapfrog_.measuring(slice.step);
      walk_launcher(measuring).enqueue(queue, slice, measuring ? "forces + energy" : "forces");
    };
    const auto warm_up_both = [this](cl_command_queue queue) {
      for (const bool measuring : {false, true}) walk_launcher(measuring).warm_up(queue);
    };
    return {.phase = phase, .enqueue = enqueue, .warm_up = warm_up_both};
  }

  const SimulationCore& core_;
  bool in_teams_;  ///< Or else a work-item walks for a vector of bodies.
  Leapfrog leapfrog_;
  KeySort sort_;
  cl_mem sorted_;
  cl_mem summaries_;
  cl_mem nodes_;
  cl_mem forces_;
  Program program_;
  Kernel make_nodes_;
  ForceKernels walks_;
};

}  // namespace

// The keys, the sorted body, its share of the summaries, and two nodes.
std::size_t tree_bytes_per_body(Precision precision) {
  return KeySort::bytes_per_key + (4 + 3 + 2 * node_reals) * bytes_per_real(precision);
}

std::unique_ptr<Solver> make_tree_gravity(SimulationCore& core) {
  return std::make_unique<TreeGravity>(core);
}

}  // namespace substep::sim
