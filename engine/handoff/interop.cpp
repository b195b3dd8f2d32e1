#include <substep/handoff.hpp>

#include "compute/cl.hpp"
#include "handoff/gl_device.hpp"
#include "handoff/native.hpp"
#include "handoff/paths.hpp"
#include "handoff/slot_handoff.hpp"
#include "pacing/snapshot_size.hpp"

#include <fmt/format.h>

namespace substep {
namespace {

// A page: enough to catch a path that drops bytes, and too little to slow the start.
constexpr std::size_t proof_bytes = 4096;

std::size_t index_of(HandoffPath path) {
  return static_cast<std::size_t>(path);
}

// Throws Error where an attempt at cl_khr_gl_sharing could do worse than fail.
void check_safe_to_share(const DeviceInfo& device, DrawingDevice drawing) {
  // NVIDIA's data-centre drivers share without listing it. Others that do not list it may abort if asked.
  const bool listed = device.has_extension("cl_khr_gl_sharing") || device.has_extension("cl_APPLE_gl_sharing");
  if (!listed && !device.platform.starts_with("NVIDIA")) throw Error("the OpenCL driver lacks cl_khr_gl_sharing");
  if (drawing == DrawingDevice::separate) throw Error("OpenCL and OpenGL are on different devices");
  // Intel's runtime and rusticl flush Mesa's OpenGL context inside an acquire. Mesa takes no lock against the thread
  // that draws, and snapshots are acquired on the submit thread. The proof runs on one thread, so it would pass.
  if (device.platform.starts_with("Intel") || device.platform == "rusticl") {
    throw Error("this OpenCL driver uses the OpenGL context during an acquire, which would race with drawing");
  }
}

void send_patterns(const Gl& gl, cl_command_queue queue, Handoff& handoff, std::size_t bytes) {
  const auto receive = [&] {
    std::vector<std::uint8_t> received(bytes);
    // By way of a copy on the device, as drawing reads it. A driver may answer a direct read from a cache on the host.
    const GLuint shared = handoff.acquire().value().buffer;
    const GlBuffer copy(gl);
    const auto size = static_cast<GLsizeiptr>(bytes);
    gl.BindBuffer(GL_COPY_READ_BUFFER, shared);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, copy.name());
    gl.BufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_READ);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    gl.GetBufferSubData(GL_COPY_WRITE_BUFFER, 0, size, received.data());
    gl.Finish();
    check_gl(gl, "reading a snapshot back");
    return received;
  };
  if (!carries_patterns(handoff, queue, bytes, receive)) throw Error("bytes written by OpenCL did not reach OpenGL");
}

}  // namespace

struct Interop::State {
  explicit State(GlLoader loader)
      : gl(load_gl(loader)), renderer(gl_string(gl, GL_RENDERER)), version(gl_string(gl, GL_VERSION)) {}

  // Drivers list paths that fail and omit paths that work, so only real bytes decide.
  template <typename MakeFactory>
  void prove(HandoffPath path, MakeFactory make_factory) {
    Verdict& verdict = verdicts.at(index_of(path));
    verdict.path = path;
    try {
      with_cl_errors([&] {
        HandoffFactory factory = make_factory();
        send_patterns(gl, compute->queue(), *factory(proof_bytes), proof_bytes);
        factories.at(index_of(path)) = std::move(factory);
      });
    } catch (const Error& error) {
      verdict.obstacle = error.what();
      static_cast<void>(gl.GetError());  // Whatever the attempt left behind is not the caller's error.
    }
  }

  // Sharing is settled when a context is made. A context on which it failed is not kept.
  void create_context(const DeviceInfo& device) {
    prove(HandoffPath::gl_sharing, [&] {
      check_safe_to_share(device, drawing);
      const std::vector<cl_context_properties> properties = gl_context_properties();
      try {
        compute.emplace(device, properties);
      } catch (const Error& error) {
        throw Error(fmt::format("the OpenCL driver refused this OpenGL context ({})", error.what()));
      }
      return gl_sharing_factory(gl, *compute);
    });
    if (verdicts.at(index_of(HandoffPath::gl_sharing)).obstacle) compute.emplace(device);
  }

  Gl gl;
  std::string renderer;
  std::string version;
  std::optional<Compute> compute;
  DrawingDevice drawing = DrawingDevice::separate;
  std::array<Verdict, handoff_names.size()> verdicts;
  std::array<HandoffFactory, handoff_names.size()> factories;
};

Interop::Interop(GlLoader loader, const std::optional<std::string>& wanted_device)
    : state_(std::make_unique<State>(loader)) {
  State& s = *state_;
  const DrawingGpu drawing = gl_device(s.gl);
  const DeviceMatch picked = pick_device(drawing, wanted_device);
  s.drawing = relation_of(picked, drawing);

  s.create_context(picked.device);
  s.prove(HandoffPath::external_memory, [&] { return external_memory_factory(s.gl, *s.compute); });
  s.prove(HandoffPath::mapped_ring, [&] { return mapped_ring_factory(s.gl, *s.compute); });
}

Interop::~Interop() = default;

const Compute& Interop::compute() const {
  return *state_->compute;
}

const std::string& Interop::gl_renderer() const {
  return state_->renderer;
}

const std::string& Interop::gl_version() const {
  return state_->version;
}

bool Interop::software_gl() const {
  return is_software(state_->gl);
}

DrawingDevice Interop::drawing_device() const {
  return state_->drawing;
}

std::span<const Interop::Verdict> Interop::verdicts() const {
  return state_->verdicts;
}

HandoffPath Interop::choose(std::optional<HandoffPath> wanted) const {
  for (const Verdict& verdict : state_->verdicts) {
    if (!verdict.obstacle && verdict.path == wanted.value_or(verdict.path)) return verdict.path;
  }
  const HandoffPath refused = wanted.value_or(HandoffPath::mapped_ring);
  throw Error(fmt::format("the {} hand-off cannot work with {} and {}: {}", name(refused), compute().device().name,
                          gl_renderer(), state_->verdicts.at(index_of(refused)).obstacle.value_or("")));
}

std::unique_ptr<Handoff> Interop::make_handoff(HandoffPath path, std::size_t bytes) const {
  if (bytes == 0) throw InputError("a hand-off needs snapshots of at least one byte");
  return with_cl_errors([&] { return state_->factories.at(index_of(choose(path)))(bytes); });
}

void Interop::verify(Handoff& handoff, std::size_t bytes) const {
  if (const auto room = handoff.max_snapshot_bytes(); room && bytes > *room) throw snapshot_too_large(bytes, *room);
  with_cl_errors([&] { send_patterns(state_->gl, compute().queue(), handoff, bytes); });
}

}  // namespace substep
