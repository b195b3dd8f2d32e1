// Filters a 4K picture in every frame, and shows it in a Direct3D 11 window. Left of a moving line is the picture, and
// right of it are its edges. Each frame draws the last finished picture while the next is made, so neither OpenCL nor
// Direct3D waits for the other. An argument ends it after that many frames.

#include <substep/d3d11.hpp>
#include <substep/pacer.hpp>

#include <d3d11.h>
#include <wrl/client.h>
#include <CL/opencl.hpp>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

using Microsoft::WRL::ComPtr;

namespace {

constexpr UINT width = 3840;
constexpr UINT height = 2160;

constexpr const char* source = R"(
  kernel void paint(global uchar4* picture) {
    const float2 at = (float2)(get_global_id(0), get_global_id(1)) / 2160;
    const float bands = floor(5 * (sin(7 * at.x + 2 * sin(5 * at.y)) + sin(9 * length(at - (float2)(1.1f, 0.4f)))));
    const float3 colour = 0.55f + 0.45f * cos(0.35f * bands + (float3)(0, 1.3f, 2.4f));
    picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] = convert_uchar4_sat((float4)(255 * colour, 255));
  }

  kernel void filter(global const uchar4* picture, global uchar4* result, int line) {
    const int x = get_global_id(0), y = get_global_id(1);
    #define PIXEL(right, down) convert_float4(picture[clamp(y + down, 0, 2159) * 3840 + clamp(x + right, 0, 3839)])
    const float4 edges = 4 * (fabs(PIXEL(3, 0) - PIXEL(-3, 0)) + fabs(PIXEL(0, 3) - PIXEL(0, -3)));
    result[y * 3840 + x] = convert_uchar4_sat(x < line ? PIXEL(0, 0) : (float4)(edges.xyz, 255));
  })";

/// A step filters the whole picture, and can be cut between any two rows.
class EdgeFilter final : public substep::Workload {
 public:
  explicit EdgeFilter(const substep::Compute& compute)
      : context_(compute.context(), true), queue_(compute.queue(), true), program_(context_, source, true) {
    cl::KernelFunctor<cl::Buffer>(program_, "paint")({queue_, cl::NDRange(width, height)}, picture_);
    queue_.enqueueCopyBuffer(picture_, result_, 0, 0, bytes);
  }

  [[nodiscard]] std::vector<substep::Phase> phases() const override {
    return {{.name = "filter", .tiles = height, .tiles_per_wave = 24}};
  }

  void enqueue(cl_command_queue /*queue*/, const substep::Slice& slice) override {
    const auto line = static_cast<int>((width / 2 + 8 * slice.step) % width);
    filter_({queue_, cl::NDRange(0, slice.first_tile), cl::NDRange(width, slice.tiles), cl::NullRange}, picture_,
            result_, line);
  }

  [[nodiscard]] std::size_t snapshot_bytes() const override { return bytes; }
  void enqueue_snapshot(cl_command_queue /*queue*/, cl_mem target) override {
    queue_.enqueueCopyBuffer(result_, cl::Buffer(target, true), 0, 0, bytes);
  }

 private:
  static constexpr std::size_t bytes = std::size_t{width} * height * 4;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Program program_;
  cl::Buffer picture_{context_, CL_MEM_READ_WRITE, bytes};
  cl::Buffer result_{context_, CL_MEM_READ_WRITE, bytes};
  cl::KernelFunctor<cl::Buffer, cl::Buffer, int> filter_{program_, "filter"};
};

void check(HRESULT result, const char* what) {
  if (FAILED(result)) throw std::runtime_error(std::string("Direct3D cannot ") + what);
}

LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
  if (message != WM_CLOSE && (message != WM_KEYDOWN || first != VK_ESCAPE))
    return DefWindowProcA(window, message, first, second);
  PostQuitMessage(0);
  return 0;
}

HWND open_window() {
  const WNDCLASSA kind{.lpfnWndProc = on_message, .hCursor = LoadCursor(nullptr, IDC_ARROW), .lpszClassName = "filter"};
  RegisterClassA(&kind);
  RECT frame{.right = width / 3, .bottom = height / 3};
  AdjustWindowRect(&frame, WS_OVERLAPPEDWINDOW, FALSE);
  return CreateWindowA("filter", "4K filter", WS_OVERLAPPEDWINDOW | WS_VISIBLE, CW_USEDEFAULT, CW_USEDEFAULT,
                       frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr, nullptr, nullptr);
}

/// Returns whether the window is still wanted.
bool handle_messages() {
  for (MSG message{}; PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE) != FALSE; DispatchMessageA(&message)) {
    if (message.message == WM_QUIT) return false;
  }
  return true;
}

// Windows rounds it, and the Pacer finds the true rate from there. 0 and 1 stand for a rate that it does not know.
substep::Hertz stated_refresh_rate() {
  DEVMODEA mode{.dmSize = sizeof(DEVMODEA)};
  EnumDisplaySettingsA(nullptr, ENUM_CURRENT_SETTINGS, &mode);
  return {mode.dmDisplayFrequency > 1 ? mode.dmDisplayFrequency : 60.0};
}

void run(long frames) {
  // The swap chain has the picture's size, and Windows scales that to the window. So no shader is needed.
  const DXGI_SWAP_CHAIN_DESC chain_description{
      .BufferDesc = {.Width = width, .Height = height, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
      .SampleDesc = {.Count = 1},
      .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
      .BufferCount = 2,
      .OutputWindow = open_window(),
      .Windowed = TRUE,
      .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
  ComPtr<IDXGISwapChain> chain;
  ComPtr<ID3D11Device> device;
  ComPtr<ID3D11DeviceContext> context;
  check(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                                      &chain_description, &chain, &device, nullptr, &context),
        "open the GPU");
  ComPtr<ID3D11Texture2D> back_buffer;
  check(chain->GetBuffer(0, IID_PPV_ARGS(&back_buffer)), "give its back buffer");
  D3D11_TEXTURE2D_DESC description{};
  back_buffer->GetDesc(&description);
  description.BindFlags = D3D11_BIND_SHADER_RESOURCE;
  description.MiscFlags = 0;
  ComPtr<ID3D11Texture2D> texture;
  check(device->CreateTexture2D(&description, nullptr, &texture), "make a 4K texture");

  const substep::d3d11::Interop interop(*device.Get());
  EdgeFilter filter(interop.compute());
  const auto handoff = interop.make_handoff(interop.choose(std::nullopt), *texture.Get());
  substep::PacingSettings settings{.rate = stated_refresh_rate(), .steps_per_frame = 1};
  settings.vsync = settings.rate;
  settings.drawing = interop.drawing_device();
  substep::Pacer pacer(interop.compute().queue(), filter, handoff.get(), {.settings = settings});

  std::optional<substep::SnapshotStamp> shown;
  for (long frame = 1; frame != frames + 1; ++frame) {
    pacer.wait();
    if (!handle_messages()) break;
    pacer.begin_frame();
    if (const auto view = handoff->acquire()) shown = view->stamp;
    context->CopyResource(back_buffer.Get(), texture.Get());
    interop.finish_drawing();
    const auto interval = static_cast<UINT>(pacer.swap_interval());
    pacer.drawn({.shown = shown, .swap_follows = true});
    check(chain->Present(std::min(interval, 4U), 0), "present");  // 4 is the most that it takes.
    pacer.end_frame(substep::SwapReport{});
  }
  std::printf("showed step %s, through the %s\n", std::to_string(shown ? shown->step : 0).c_str(),
              std::string(name(handoff->path())).c_str());
}

}  // namespace

int main(int argc, char** argv) try {
  SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  run(argc > 1 ? std::strtol(argv[1], nullptr, 10) : -1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
