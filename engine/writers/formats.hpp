#pragma once

#include <substep/capture.hpp>

namespace substep {

/// Turns frame records into text. A file is the head, the frames in order, and the tail.
class FrameEncoder {
 public:
  FrameEncoder() = default;
  FrameEncoder(const FrameEncoder&) = delete;
  FrameEncoder& operator=(const FrameEncoder&) = delete;
  virtual ~FrameEncoder() = default;

  [[nodiscard]] virtual std::string head(const Properties& properties) = 0;
  virtual void append(const FrameRecord& record, std::string& text) = 0;
  [[nodiscard]] virtual std::string_view tail() const { return {}; }
};

[[nodiscard]] std::unique_ptr<FrameEncoder> make_capture_encoder();
[[nodiscard]] std::unique_ptr<FrameEncoder> make_trace_encoder();

}  // namespace substep
