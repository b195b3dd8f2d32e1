#include "gl/gpu_flag.hpp"

#include <mutex>

namespace substep {

struct GpuFlag::Mapping {
  std::mutex mutex;
  const volatile GLuint* number = nullptr;  ///< Null once the buffer is gone.
};

GpuFlag::GpuFlag(const Gl& gl) : gl_(gl), buffer_(gl), mapping_(std::make_shared<Mapping>()) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer_.name());
  gl.BufferStorage(GL_COPY_WRITE_BUFFER, sizeof marks_, &marks_, access | GL_CLIENT_STORAGE_BIT);
  mapping_->number = static_cast<const GLuint*>(gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, sizeof marks_, access));
}

GpuFlag::~GpuFlag() {
  const std::lock_guard lock(mapping_->mutex);
  mapping_->number = nullptr;
}

std::function<bool()> GpuFlag::mark() {
  ++marks_;
  gl_.BindBuffer(GL_COPY_WRITE_BUFFER, buffer_.name());
  gl_.ClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, 0, sizeof marks_, GL_RED_INTEGER, GL_UNSIGNED_INT, &marks_);
  return [mapping = mapping_, mark = marks_] {
    const std::lock_guard lock(mapping->mutex);
    return mapping->number == nullptr || *mapping->number >= mark;
  };
}

}  // namespace substep
