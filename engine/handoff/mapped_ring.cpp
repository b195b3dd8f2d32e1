// The path through host memory: a read into a pinned staging slot, then a copy into an OpenGL mapping.
//
// Reading straight into OpenGL's mapping would save the copy, but that memory is not pinned for OpenCL, and such a read
// blocks and spins until the whole batch before it has run.

#include "base/copy_threads.hpp"
#include "compute/staging_buffer.hpp"
#include "handoff/paths.hpp"
#include "handoff/slot_handoff.hpp"

#include <deque>

namespace substep {
namespace {

class MappedRing final : public SlotHandoff {
 public:
  MappedRing(const Gl& table, const Compute& compute, std::size_t bytes)
      : SlotHandoff(table, bytes),
        packed_(retained<cl::Context>(compute.context()), CL_MEM_READ_WRITE, bytes),
        drawn_(make_buffer(bytes, GL_DYNAMIC_COPY)),
        copy_threads_(bytes) {
    for (Slot slot = 0; slot < slot_count; ++slot) {
      staging_.emplace_back(retained<cl::CommandQueue>(compute.queue()), bytes);
      uploads_.push_back(persistent() ? make_persistent(bytes) : Upload{.buffer = make_buffer(bytes, GL_STREAM_DRAW)});
    }
  }

  [[nodiscard]] HandoffPath path() const override { return HandoffPath::mapped_ring; }

  // The queue is in order, so one device buffer serves every slot.
  [[nodiscard]] cl_mem begin_write(cl_command_queue /*queue*/, Slot /*slot*/) override { return packed_(); }

  void end_write(cl_command_queue queue, Slot slot, std::size_t bytes) override {
    check(clEnqueueReadBuffer(queue, packed_(), CL_FALSE, 0, bytes, staging_[slot].data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
  }

 private:
  struct Upload {
    GlBuffer buffer;
    void* mapping = nullptr;
  };

  [[nodiscard]] bool persistent() const { return gl().ARB_buffer_storage != 0; }

  [[nodiscard]] Upload make_persistent(std::size_t bytes) const {
    constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    Upload upload{.buffer = GlBuffer(gl())};
    gl().BindBuffer(GL_COPY_READ_BUFFER, upload.buffer.name());
    gl().BufferStorage(GL_COPY_READ_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, access | GL_CLIENT_STORAGE_BIT);
    upload.mapping = gl().MapBufferRange(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(bytes), access);
    check_gl(gl(), "mapping a snapshot buffer");
    return upload;
  }

  // With a persistent mapping the copy is made here, off the frame thread.
  void on_written(Slot slot, std::size_t bytes) override {
    if (persistent()) copy_threads_.copy(uploads_[slot].mapping, staging_[slot].data(), bytes);
  }

  [[nodiscard]] GLuint take_over(Slot slot, std::size_t bytes) override {
    const auto size = static_cast<GLsizeiptr>(bytes);
    gl().BindBuffer(GL_COPY_READ_BUFFER, uploads_[slot].buffer.name());
    if (!persistent()) {
      // The slot's fence has passed, so there is nothing to synchronise with.
      void* mapping = gl().MapBufferRange(GL_COPY_READ_BUFFER, 0, size,
                                          GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
      if (mapping == nullptr) throw Error("OpenGL could not map a snapshot buffer");
      copy_threads_.copy(mapping, staging_[slot].data(), bytes);
      gl().UnmapBuffer(GL_COPY_READ_BUFFER);
    }
    // A snapshot may be drawn many times, so it crosses the bus once, into device memory.
    gl().BindBuffer(GL_COPY_WRITE_BUFFER, drawn_.name());
    gl().CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    return drawn_.name();
  }

  cl::Buffer packed_;
  GlBuffer drawn_;
  CopyThreads copy_threads_;
  std::vector<Upload> uploads_;
  std::deque<StagingBuffer> staging_;
};

}  // namespace

HandoffFactory mapped_ring_factory(const Gl& gl, const Compute& compute) {
  return [&gl, compute](std::size_t bytes) { return std::make_unique<MappedRing>(gl, compute, bytes); };
}

}  // namespace substep
