#pragma once

#include "overlay/metric_history.hpp"

namespace substep::app {

/// The scene's metrics and then the solver's `diagnostics`, each as its value over a plot against simulated time.
void draw_metric_plots(const MetricHistory& history, const std::vector<sim::Diagnostic>& diagnostics);

}  // namespace substep::app
