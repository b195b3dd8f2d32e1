#pragma once

#include <substep/opencl.hpp>
#include <substep/units.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace substep {

/// Gives the host the newest finished copy of a buffer, without ever waiting for the device.
/// One thread may request while another reads.
class Readback {
 public:
  struct Copy {
    std::vector<std::byte> bytes;
    std::uint64_t step = 0;
    std::optional<Milliseconds> wait;      ///< Queued behind earlier work. Empty without usable timestamps.
    std::optional<Milliseconds> transfer;  ///< Moving the bytes.
  };

  /// Reads the first `bytes` of `source` through `queue`. Keeps both alive.
  Readback(cl_command_queue queue, cl_mem source, std::size_t bytes);
  /// Making and destroying a Readback waits for a queue. This one waits for `setup_queue`, and leaves `queue` alone.
  Readback(cl_command_queue queue, cl_mem source, std::size_t bytes, cl_command_queue setup_queue);
  Readback(const Readback&) = delete;
  Readback& operator=(const Readback&) = delete;
  ~Readback();

  /// Enqueues a read, labelled `step`, without flushing. A Pacer calls it for what Workload::observe returns.
  /// Returns the read's event, which the caller releases, or null if too many reads are in flight to start another.
  [[nodiscard]] cl_event request(std::uint64_t step);

  [[nodiscard]] std::size_t bytes() const;
  /// Null until the first read has finished.
  [[nodiscard]] std::shared_ptr<const Copy> latest();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
