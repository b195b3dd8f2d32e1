// Heat spreading over a grid from a moving source, in a window of its own, with Substep's hand-off and panels.
// An argument stops it after that many frames.

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>
#include <substep/panels.hpp>

#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <CL/opencl.hpp>

#include <bit>
#include <cstdio>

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
  glFinish();
}

void run(GLFWwindow* window, long frames) {
  const substep::Interop interop(glfwGetProcAddress);
  HeatGrid grid(interop.compute());
  const auto handoff = interop.make_handoff(interop.choose(std::nullopt), grid.snapshot_bytes());
  substep::Pacer pacer(interop.compute().queue(), grid, handoff.get(),
                       {.settings = {.drawing = interop.drawing_device()}});

  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);

  std::optional<substep::SnapshotStamp> shown;
  for (long frame = 1; glfwWindowShouldClose(window) == 0 && frame != frames + 1; ++frame) {
    pacer.wait();
    glfwPollEvents();
    pacer.begin_frame();
    if (const auto view = handoff->acquire()) {
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, view->buffer);
      glBindTexture(GL_TEXTURE_2D, texture);
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
      shown = view->stamp;
    }
    draw(texture, pacer);
    pacer.drawn({.shown = shown, .swap_follows = true});
    glfwSwapBuffers(window);
    pacer.end_frame();
  }
  std::printf("showed step %s\n", std::to_string(shown ? shown->step : 0).c_str());
}

int main(int argc, char** argv) try {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
  GLFWwindow* window = glfwCreateWindow(1000, 680, "Heat", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("cannot open a window with OpenGL 3.3");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(0);  // With vsync, set PacingSettings::vsync to the display's rate.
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
