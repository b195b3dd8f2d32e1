#include "scene/metric_keys.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {
namespace {

// Each reads a whole array with every frame.
constexpr std::size_t most_metrics = 32;

MetricSpec read_metric(const std::string& name, const toml::node& node) {
  if (!is_identifier(name))
    throw InputError(fmt::format("'{}' cannot name a metric: use letters, digits and _", excerpt(name)));
  if (name == "step" || name == "time") throw InputError(fmt::format("the name '{}' is taken; choose another", name));
  const std::string key = "metrics." + name;
  const toml::table table = node.is_table() ? *node.as_table() : toml::table();
  check_keys(table, key, {"sum", "mean", "least", "most", "help"});
  MetricSpec metric{.name = name, .help = printable(text_in(table, key, "help").value_or(""))};
  std::size_t given = 0;
  for (std::size_t index = 0; index < reduction_names.size(); ++index) {
    const std::optional<std::string> quantity = text_in(table, key, reduction_names.at(index));
    if (!quantity) continue;
    metric.reduction = static_cast<MetricSpec::Reduction>(index);
    metric.quantity = *quantity;
    ++given;
  }
  if (given != 1)
    throw InputError(key + R"( needs one of sum, mean, least and most, as in { mean = "velocity.length" })");
  return metric;
}

}  // namespace

void read_metrics(SceneDocument& document, Scene& scene) {
  for (const auto& entry : document.entries("metrics")) {
    const std::string key = "metrics." + entry.first;
    if (scene.parameters.find(key) != nullptr) continue;  // A registered solver's own parameter.
    document.at(entry.second, [&] {
      if (scene.metrics.size() == most_metrics) throw InputError(fmt::format("the limit is {} metrics", most_metrics));
      scene.metrics.push_back(read_metric(entry.first, *entry.second));
    });
    scene.places[key] = document.place(document.take(key));
  }
}

}  // namespace substep::sim
