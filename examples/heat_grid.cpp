// Heat spreading over a grid from a moving source, in a window of its own, with Substep's hand-off and panels,
// locked to the display's refreshes.
// An argument stops it after that many frames.

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>
#include <substep/panels.hpp>
#include <substep/presenter.hpp>

#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <CL/opencl.hpp>

#include <bit>
#include <cstdio>
#include <span>
#include <utility>

constexpr int width = 1000;
constexpr int height = 680;
constexpr int side = 256;
constexpr const char* source = R"(
  kernel void spread(global const float* from, global float* to, float angle) {
    const int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    const float around = from[y * n + (x + 1) % n] + from[y * n + (x + n - 1) % n] +
                         from[(y + 1) % n * n + x] + from[(y + n - 1) % n * n + x];
    const bool heated = distance((float2)(x, y) / n, 0.5f + 0.3f * (float2)(cos(angle), sin(2 * angle))) < 0.03f;
    to[y * n + x] = heated ? 1 : 0.9997f * (0.2f * around + 0.2f * from[y * n + x]);
  }
  kernel void colour(global const float* heat, global uchar4* pixels) {
    const float h = heat[get_global_id(0)];
    pixels[get_global_id(0)] = convert_uchar4_sat(255 * (float4)(2.5f * h, 1.2f * h * h + 0.3f * h, 0.1f + h * h * h, 1));
  })";

class HeatGrid final : public substep::Workload {
 public:
  explicit HeatGrid(const substep::Compute& compute)
      : context_(compute.context(), true), queue_(compute.queue(), true), program_(context_, source, true) {
    for (cl::Buffer& grid : grids_) grid = cl::Buffer(context_, CL_MEM_READ_WRITE, cells * sizeof(float));
    // PoCL compiles a kernel as it is first launched, and again for another group size or with an offset.
    enqueue(queue_(), {.first_tile = 0, .tiles = 1});
    enqueue(queue_(), {.first_tile = 1, .tiles = 1});
    enqueue_snapshot(queue_(), grids_.back()());
    for (const cl::Buffer& grid : grids_) queue_.enqueueFillBuffer(grid, 0.0F, 0, cells * sizeof(float));
    queue_.finish();
  }

  // A tile is a row, so that a step which does not fit in a frame can be cut.
  [[nodiscard]] std::vector<substep::Phase> phases() const override {
    return {{.name = "spread", .tiles = side, .tiles_per_wave = side / 4, .scratch_only = true}};
  }

  void enqueue(cl_command_queue /*queue*/, const substep::Slice& slice) override {
    const cl::EnqueueArgs rows(queue_, cl::NDRange(0, slice.first_tile), cl::NDRange(side, slice.tiles),
                               cl::NDRange(64, 1));
    spread_(rows, grids_.at(slice.step % 2), grids_.at(1 - slice.step % 2),
            0.001F * static_cast<float>(slice.step % 6283));
    if (slice.first_tile + slice.tiles == side) newest_ = 1 - slice.step % 2;
  }

  [[nodiscard]] std::size_t snapshot_bytes() const override { return cells * 4; }
  void enqueue_snapshot(cl_command_queue /*queue*/, cl_mem target) override {
    colour_({queue_, cells}, grids_.at(newest_), cl::Buffer(target, true));
  }

 private:
  static constexpr std::size_t cells = std::size_t{side} * side;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Program program_;
  cl::KernelFunctor<cl::Buffer, cl::Buffer, float> spread_{program_, "spread"};
  cl::KernelFunctor<cl::Buffer, cl::Buffer> colour_{program_, "colour"};
  std::array<cl::Buffer, 2> grids_;
  std::size_t newest_ = 0;
};

void draw(GLuint texture, substep::Pacer& pacer) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::GetBackgroundDrawList()->AddImage(std::bit_cast<ImTextureID>(std::uint64_t{texture}), {size.x - size.y, 0},
                                           size);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({size.x - size.y, size.y});
  ImGui::Begin("Substep", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize);
  if (const auto changed = substep::panels::pacing_controls(pacer.settings(), pacer.history()))
    pacer.configure(*changed);
  substep::panels::timings(pacer.settings(), pacer.status(), pacer.history());
  ImGui::End();
  ImGui::Render();
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

// Of the monitor under the middle of the window. GLFW rounds it, and the Pacer finds the true rate from there.
std::optional<substep::Hertz> stated_refresh_rate(GLFWwindow* window) {
  int x = 0;
  int y = 0;
  glfwGetWindowPos(window, &x, &y);
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  int rate = 0;
  for (GLFWmonitor* monitor : std::span(monitors, static_cast<std::size_t>(count))) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    const int across = x + width / 2 - left;
    const int down = y + height / 2 - top;
    if (rate == 0 || (across >= 0 && across < mode->width && down >= 0 && down < mode->height))
      rate = mode->refreshRate;
  }
  return rate > 0 ? std::optional(substep::Hertz{static_cast<double>(rate)}) : std::nullopt;
}

void follow_monitor(GLFWwindow* window) {
  substep::Pacer& pacer = *static_cast<substep::Pacer*>(glfwGetWindowUserPointer(window));
  substep::PacingSettings settings = pacer.settings();
  const std::optional<substep::Hertz> rate = stated_refresh_rate(window);
  if (std::exchange(settings.vsync, rate) != rate) settings.rate = rate.value_or(settings.rate);
  pacer.configure(settings);
}

void run(GLFWwindow* window, long frames) {
  const substep::Interop interop(glfwGetProcAddress);
  HeatGrid grid(interop.compute());
  const auto handoff = interop.make_handoff(interop.choose(std::nullopt), grid.snapshot_bytes());
  substep::Pacer pacer(interop.compute().queue(), grid, handoff.get(),
                       {.settings = {.drawing = interop.drawing_device()}});
  substep::Presenter presenter(
      glfwGetProcAddress, pacer,
      {{.swap = [window] { glfwSwapBuffers(window); }, .set_swap_interval = glfwSwapInterval}});
  glfwSetWindowUserPointer(window, &pacer);
  glfwSetWindowPosCallback(window, [](GLFWwindow* moved, int /*x*/, int /*y*/) { follow_monitor(moved); });
  follow_monitor(window);

  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);

  std::optional<substep::SnapshotStamp> shown;
  for (long frame = 1; glfwWindowShouldClose(window) == 0 && frame != frames + 1; ++frame) {
    pacer.wait();
    glfwPollEvents();
    presenter.begin_frame();
    if (const auto view = handoff->acquire()) {
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, view->buffer);
      glBindTexture(GL_TEXTURE_2D, texture);
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
      shown = view->stamp;
    }
    draw(texture, pacer);
    presenter.present({.shown = shown});
  }
  glfwSetWindowPosCallback(window, nullptr);
  std::printf("showed step %s, with vsync %s\n", std::to_string(shown ? shown->step : 0).c_str(),
              std::string(name(pacer.status().sync)).c_str());
}

int main(int argc, char** argv) try {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
  GLFWwindow* window = glfwCreateWindow(width, height, "Heat", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("cannot open a window with OpenGL 3.3");
  glfwMakeContextCurrent(window);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  substep::panels::apply_theme(1.0F);

  run(window, argc > 1 ? std::stol(argv[1]) : -1);  // Its OpenCL objects go before the OpenGL context does.
  glfwTerminate();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
