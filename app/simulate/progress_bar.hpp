#pragma once

#include <substep/pacer.hpp>

namespace substep::app {

/// On standard error: one line redrawn in a terminal, and elsewhere a line every ten seconds.
class ProgressBar {
 public:
  explicit ProgressBar(std::uint64_t steps);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(const PacerStatus& status);

 private:
  std::uint64_t steps_;
  bool terminal_;
  Seconds shown_at_{};
};

}  // namespace substep::app
