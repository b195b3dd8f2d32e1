#pragma once

#include <substep/telemetry.hpp>

namespace substep {

inline constexpr std::size_t cause_count = static_cast<std::size_t>(Cause::shared_gpu) + 1;

/// Weighs the things that may have made a frame late, and keeps the one that cost the most time.
class Verdict {
 public:
  /// `why` goes on from "The frame took 40 ms against 17 ms: ". It has no commas, so that it stays one cell in any CSV
  /// reader. Nor has `remedy`, which is advice that fits better than the cause's own.
  void consider(Milliseconds cost, Cause cause, std::string why, std::string remedy = {});
  void consider(Milliseconds cost, const Verdict& other) { consider(cost, other.cause_, other.why_, other.remedy_); }

  [[nodiscard]] Milliseconds cost() const { return cost_; }
  /// Sets a late frame's cause: the costliest, if it accounts for enough of the delay, and otherwise `unknown`.
  void write_to(FrameRecord& record) const;

 private:
  Milliseconds cost_{};
  Cause cause_ = Cause::unknown;
  std::string why_;
  std::string remedy_;
};

/// Such as "12.3 ms".
[[nodiscard]] std::string plain_ms(Milliseconds time);

}  // namespace substep
