#include <substep/d3d11.hpp>

#include "d3d11/paths.hpp"
#include "handoff/device_match.hpp"

#include <d3d11_4.h>
#include <fmt/format.h>

#include <filesystem>

namespace substep::d3d11 {
namespace {

// A page, and a texture whose rows are of no round length, so that a driver leaves gaps after them.
constexpr std::array<Layout, 2> proof_layouts{
    {{.width = 4096}, {.format = DXGI_FORMAT_R8G8B8A8_UNORM, .width = 37, .height = 27, .pixel_bytes = 4}}};

std::string adapter_of(ID3D11Device& device) {
  ComPtr<IDXGIDevice> dxgi;
  ComPtr<IDXGIAdapter> adapter;
  DXGI_ADAPTER_DESC description{};
  check_d3d(device.QueryInterface(IID_PPV_ARGS(dxgi.GetAddressOf())), "asking for its adapter");
  check_d3d(dxgi->GetAdapter(adapter.GetAddressOf()), "asking for its adapter");
  check_d3d(adapter->GetDesc(&description), "asking for its adapter");
  const std::u8string name = std::filesystem::path(&description.Description[0]).u8string();
  return {name.begin(), name.end()};
}

// An acquire runs on the submit thread, and the driver may use the immediate context inside it.
ComPtr<ID3D11Multithread> thread_protection_of(const Device& device) {
  ComPtr<ID3D11Multithread> protection;
  if ((device.handle().GetCreationFlags() & D3D11_CREATE_DEVICE_SINGLETHREADED) != 0 ||
      FAILED(device.context().QueryInterface(IID_PPV_ARGS(protection.GetAddressOf())))) {
    throw Error("the Direct3D device is for one thread only, and snapshots are acquired on another");
  }
  return protection;
}

}  // namespace

struct Interop::State {
  explicit State(ID3D11Device& handle) : device(handle), adapter(adapter_of(handle)) {}

  [[nodiscard]] std::unique_ptr<Handoff> make(HandoffPath path, ID3D11Resource& resource, const Layout& layout) const {
    ComPtr<ID3D11Device> owner;
    resource.GetDevice(owner.GetAddressOf());
    if (owner.Get() != &device.handle()) throw InputError("a hand-off's target must be of the Interop's own device");
    const Target target{.device = device, .resource = &resource, .layout = layout};
    return with_cl_errors([&] {
      return path == HandoffPath::sharing ? make_sharing(target, *compute, *sharing)
                                          : make_staging_ring(target, *compute);
    });
  }

  void send_patterns(HandoffPath path, const Layout& layout) const {
    const ComPtr<ID3D11Resource> target = device.make(layout, Use::gpu);
    const std::unique_ptr<Handoff> handoff = make(path, *target.Get(), layout);
    const auto receive = [&] {
      static_cast<void>(handoff->acquire());
      device.finish();
      return device.read(*target.Get(), layout);
    };
    if (!with_cl_errors([&] { return carries_patterns(*handoff, compute->queue(), layout.bytes(), receive); }))
      throw Error("bytes written by OpenCL did not reach Direct3D");
  }

  // Drivers list paths that fail, so only real bytes decide. Returns whether they came through.
  bool prove(HandoffPath path, const std::function<void()>& prepare) {
    Verdict& verdict = verdicts.at(static_cast<std::size_t>(path));
    verdict.path = path;
    try {
      prepare();
      for (const Layout& layout : proof_layouts) send_patterns(path, layout);
    } catch (const Error& error) {
      verdict.obstacle = error.what();
    }
    return !verdict.obstacle;
  }

  // Sharing is settled when a context is made. A context on which it failed is not kept.
  void create_context(const DeviceInfo& computing) {
    ComPtr<ID3D11Multithread> protection;
    BOOL was_protected = FALSE;
    const auto share = [&] {
      sharing.emplace(computing);
      protection = thread_protection_of(device);
      was_protected = protection->SetMultithreadProtected(TRUE);
      try {
        compute.emplace(computing, sharing->context_properties(device, Ordering::by_caller));
      } catch (const Error& error) {
        throw Error(fmt::format("the OpenCL driver refused this Direct3D device ({})", error.what()));
      }
    };
    if (prove(HandoffPath::sharing, share)) return;
    compute.emplace(computing);
    if (protection.Get() != nullptr) protection->SetMultithreadProtected(was_protected);
  }

  Device device;
  std::string adapter;
  DrawingDevice drawing = DrawingDevice::separate;
  std::optional<SharingFunctions> sharing;
  std::optional<Compute> compute;
  std::array<Verdict, handoff_names.size()> verdicts;
};

Interop::Interop(ID3D11Device& device, const std::optional<std::string>& wanted_device)
    : state_(std::make_unique<State>(device)) {
  State& s = *state_;
  const DrawingGpu drawing{.names = s.adapter, .software = names_software(s.adapter)};
  const DeviceMatch picked = pick_device(drawing, wanted_device);
  s.drawing = relation_of(picked, drawing);
  s.create_context(picked.device);
  s.prove(HandoffPath::staging_ring, [] {});
}

Interop::~Interop() = default;

const Compute& Interop::compute() const {
  return *state_->compute;
}

const std::string& Interop::adapter_name() const {
  return state_->adapter;
}

DrawingDevice Interop::drawing_device() const {
  return state_->drawing;
}

std::span<const Interop::Verdict> Interop::verdicts() const {
  return state_->verdicts;
}

HandoffPath Interop::choose(std::optional<HandoffPath> wanted) const {
  const HandoffPath path =
      wanted.value_or(verdicts().front().obstacle ? HandoffPath::staging_ring : HandoffPath::sharing);
  const std::optional<std::string>& obstacle = state_->verdicts.at(static_cast<std::size_t>(path)).obstacle;
  if (!obstacle) return path;
  throw Error(fmt::format("the {} hand-off cannot work with {} and {}: {}", name(path), compute().device().name,
                          adapter_name(), *obstacle));
}

std::unique_ptr<Handoff> Interop::make_handoff(HandoffPath path, ID3D11Buffer& target) const {
  return state_->make(choose(path), target, Layout::of(target));
}

std::unique_ptr<Handoff> Interop::make_handoff(HandoffPath path, ID3D11Texture2D& target) const {
  return state_->make(choose(path), target, Layout::of(target));
}

void Interop::finish_drawing() const {
  state_->device.finish();
}

}  // namespace substep::d3d11
