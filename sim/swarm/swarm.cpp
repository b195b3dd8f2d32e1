#include "swarm/swarm.hpp"

#include "base/bytes.hpp"
#include "grid/grid_solver.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::sim {
namespace {

constexpr std::size_t spare_positions = 4;  // Zeros after the sorted ones, which a batch of candidates may run into.

class Swarm : public GridSolver {
 public:
  [[nodiscard]] std::string likely_cause(Fault::Kind kind, const Parameters& /*parameters*/) const final {
    return kind == Fault::Kind::crowded ? "the swarm has collapsed, or starts in one place; weaken what draws it "
                                          "together, or spread it over the box"
                                        : "most likely dt is too large for the swarm's speeds; lower it";
  }

  [[nodiscard]] Appearance appearance(const Parameters& parameters) const final {
    const double neighbours = parameters.number("swarm.neighbours");
    Appearance swarm = plain_appearance(store().placement(), parameters);
    swarm.gauges.push_back({"density", "Neighbours", "", extra(0), 1.0, 0.0, 10.0 * neighbours});
    if (const ParameterSpec* species = parameters.find("life.species")) {
      swarm.gauges.push_back({.word = "species", .label = "Species", .span = species->value});
    }
    swarm.box = box_of(parameters);
    swarm.smallest_radius = swarm.largest_radius = 0.25 * std::cbrt(swarm.box->volume() / store().count());
    return swarm;
  }

 protected:
  static constexpr cl_uint first_own_argument = first_move_argument + 7;

  Swarm(ParticleStore& particles, std::string_view file, const char* move_kernel)
      : GridSolver(particles, {.files = {"common/random.cl", "swarm/sort.cl", file},
                               .defines = fmt::format("-DSUBSTEP_PERIODIC -DGROUP={} -DSPARE_POSITIONS={}",
                                                      particles.covering(1).group_size, spare_positions),
                               .sort = "sort_swarm",
                               .move = move_kernel}),
        sorted_position_(particles.allocate(4 * (particles.count() + spare_positions))),
        sorted_velocity_(particles.allocate(4 * std::size_t{particles.count()})) {
    particles.side_queue().enqueueFillBuffer(sorted_position_, cl_uint{0}, 0, sorted_position_.getInfo<CL_MEM_SIZE>());
    species_argument_ = set_arguments_from(sort, NeighbourGrid::first_own_argument, particles.position(),
                                           particles.velocity(), id, sorted_position_, sorted_velocity_, sorted_id);
    set_arguments_from(move, first_move_argument, sorted_position_, sorted_velocity_, sorted_id, particles.position(),
                       particles.velocity(), id, particles.add({.name = "tone", .type = {ValueType::Scalar::float32}}));
  }

  /// Returns the reach.
  double prepare_swarm(const Parameters& parameters, std::uint64_t species) {
    const Box box = box_of(parameters);
    const double reach = NeighbourGrid::reach_holding(parameters.number("swarm.neighbours"), box, store().count());
    configure_grid(box, reach, {.columns = 8});
    sort.setArg(species_argument_, static_cast<cl_uint>(species));
    return reach;
  }

 private:
  cl::Buffer sorted_position_;
  cl::Buffer sorted_velocity_;
  cl_uint species_argument_ = 0;
};

class Life final : public Swarm {
 public:
  explicit Life(ParticleStore& particles)
      : Swarm(particles, "swarm/life.cl", "move_life"), attraction_(particles.allocate(most_species * row_length)) {
    move.setArg(first_own_argument + 1, attraction_);
  }

 private:
  static constexpr std::size_t row_length = 8;

  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    const double reach = prepare_swarm(parameters, parameters.count("life.species"));
    const double neighbours = parameters.number("swarm.neighbours");
    store().real().set_argument(move, first_own_argument,
                                {parameters.number("life.core"),
                                 parameters.number("life.strength") * reach * time_step() / std::sqrt(neighbours),
                                 std::exp(-parameters.number("life.friction") * time_step()), neighbours,
                                 1.0 / std::max(parameters.number("life.species") - 1.0, 1.0), time_step()});

    // A fill takes its own copy of the pattern, so nothing here has to outlive the command.
    for (std::size_t one = 0; one < most_species; ++one) {
      std::array<double, row_length> row{};
      for (std::size_t other = 0; other < most_species; ++other)
        row.at(other) = parameters.number(attraction_key(one, other));
      const std::vector<std::byte> bytes = store().real().encode(row);
      check(clEnqueueFillBuffer(store().queue()(), attraction_(), bytes.data(), bytes.size(), one * bytes.size(),
                                bytes.size(), 0, nullptr, nullptr),
            "clEnqueueFillBuffer");
    }
  }

  [[nodiscard]] std::vector<Diagnostic> describe(const Tally& tally) const override {
    return {neighbours_diagnostic(tally[3]),
            {.key = "most_neighbours", .label = "Most neighbours", .help = "In the densest clump.", .value = tally[5]}};
  }

  cl::Buffer attraction_;
};

class Flock final : public Swarm {
 public:
  Flock(ParticleStore& particles, const Scene& scene)
      : Swarm(particles, "swarm/flock.cl", "move_flock"), seed_(scene.parameters.count("particles.seed")) {}

 private:
  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    const double reach = prepare_swarm(parameters, 1);
    const auto turn = [&](const char* key) { return parameters.number(key) * time_step(); };
    store().real().set_argument(
        move, first_own_argument,
        {turn("flock.alignment"), turn("flock.cohesion"), turn("flock.separation"),
         std::sqrt(6.0 * turn("flock.noise")), parameters.number("flock.pace") * reach, time_step()});
  }

  void before_move(std::uint64_t step) override {
    move.setArg(first_own_argument + 1, cl_ulong{checksum(bytes_of(std::array{seed_, clock().first_step + step}))});
  }

  [[nodiscard]] std::vector<Diagnostic> describe(const Tally& tally) const override {
    return {{.key = "order",
             .label = "Order",
             .help = "The length of the mean heading: 100% when all fly one way.",
             .value = std::hypot(tally[0], tally[1], tally[2]) / store().count(),
             .relative = true},
            neighbours_diagnostic(tally[3])};
  }

  std::uint64_t seed_;
};

SolverKind swarm_kind(std::string name, std::vector<ParameterSpec> specs, double neighbours) {
  specs.push_back({.key = "dt",
                   .help = "The fixed time step",
                   .unit = "s",
                   .value = 0.005,
                   .min = 1e-30,
                   .max = 1e30,
                   .slider_min = 1e-3,
                   .slider_max = 0.02});
  specs.push_back({.key = "swarm.neighbours",
                   .help = "How many are within reach when evenly spread, which sets the reach",
                   .value = neighbours,
                   .min = 0.1,
                   .max = 500.0,
                   .slider_min = 10.0,
                   .slider_max = 120.0});
  add_box(specs, "box", "the periodic box", {.low = {-1, -1, -1}, .high = {1, 1, 1}});
  return {.name = std::move(name),
          .parameters = with_defaults(std::move(specs),
                                      {{"pacing", "realtime"}, {"look.style", "spheres"}, {"look.palette", "candy"}}),
          .bytes_per_particle =
              [](const Scene& /*scene*/, const RealType& real) {
                return GridSolver::shared_bytes_per_particle(real) + 8 * real.bytes() + sizeof(float);
              },
          // A swarm starts evenly spread, and gathers until each member has about five times as many neighbours.
          .count_rule = [](const Scene& /*scene*/) { return CountRule{.developed_cost = 3.5}; }};
}

}  // namespace

std::string attraction_key(std::size_t one, std::size_t other) {
  return fmt::format("attraction.{}{}", static_cast<char>('a' + one), static_cast<char>('a' + other));
}

SolverKind life_solver() {
  std::vector<ParameterSpec> specs{
      {.key = "life.species",
       .help = "How many kinds there are, named from a",
       .value = 6,
       .min = 1,
       .max = most_species,
       .whole = true,
       .slider_min = 1,
       .slider_max = most_species},
      {.key = "life.strength", .help = "Scales every force", .value = 150.0, .max = 1e6, .slider_max = 400.0},
      {.key = "life.friction",
       .help = "How fast motion dies away",
       .unit = "1/s",
       .value = 12.0,
       .max = 1e6,
       .slider_min = 3.0,
       .slider_max = 40.0},
      {.key = "life.core",
       .help = "The share of the reach within which all kinds repel",
       .value = 0.42,
       .min = 0.05,
       .max = 0.95,
       .slider_min = 0.2,
       .slider_max = 0.7}};
  for (std::size_t one = 0; one < most_species; ++one) {
    for (std::size_t other = 0; other < most_species; ++other) {
      specs.push_back({.key = attraction_key(one, other),
                       .help = fmt::format("How much species {} is drawn to species {}", static_cast<char>('a' + one),
                                           static_cast<char>('a' + other)),
                       .value = one == other ? 1.0 : 0.0,
                       .min = -1.0,
                       .max = 1.0});
    }
  }
  SolverKind kind = swarm_kind("life", std::move(specs), 50.0);
  kind.make = [](ParticleStore& store, const Scene& /*scene*/) -> std::unique_ptr<Solver> {
    return std::make_unique<Life>(store);
  };
  return kind;
}

SolverKind flock_solver() {
  const auto rate = [](const char* key, const char* help, double value, double most) {
    return ParameterSpec{.key = key, .help = help, .unit = "1/s", .value = value, .max = 1e6, .slider_max = most};
  };
  SolverKind kind = swarm_kind(
      "flock",
      {rate("flock.alignment", "How fast each turns to its neighbours' heading", 8.0, 20.0),
       rate("flock.cohesion", "How fast each turns towards its neighbours", 4.0, 20.0),
       rate("flock.separation", "How fast each turns from those that are too near", 4.0, 20.0),
       rate("flock.noise", "How fast headings diffuse. Order is lost near a third of the alignment", 0.2, 6.0),
       {.key = "flock.pace",
        .help = "The speed of flight",
        .unit = "reaches/s",
        .value = 4.0,
        .min = 1e-3,
        .max = 1e6,
        .slider_min = 1.0,
        .slider_max = 10.0}},
      24.0);
  kind.make = [](ParticleStore& store, const Scene& scene) -> std::unique_ptr<Solver> {
    return std::make_unique<Flock>(store, scene);
  };
  return kind;
}

}  // namespace substep::sim
