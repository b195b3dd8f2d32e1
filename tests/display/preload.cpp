// A desktop's display under any GLFW program, by LD_PRELOAD. docs/testing.md has its variables.
//
// The model stands in for the real swap, and a queued display's wait falls where Mesa's does: in the first call that
// writes to the window.

#include "display_model.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

using substep::Hertz;
using substep::host_now;
using substep::Instant;
using substep::validation::DisplayKind;
using substep::validation::DisplayModel;

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void sleep_until(Instant moment) {
  std::this_thread::sleep_until(std::chrono::time_point_cast<std::chrono::nanoseconds>(moment));
}

// The centre of the light in a band across the middle of the window, where no notice is, in pixels from its left.
double bright_spot(GLFWwindow* window) {
  constexpr int darkest_lit = 40;
  constexpr int band = 24;
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window, &width, &height);
  std::vector<std::array<GLubyte, 4>> pixels(static_cast<std::size_t>(width) * band);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glReadPixels(0, (height - band) / 2, width, band, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  double light = 0.0;
  double moment = 0.0;
  for (std::size_t index = 0; index < pixels.size(); ++index) {
    const double level = std::max(pixels[index][1] - darkest_lit, 0);
    light += level;
    moment += level * (static_cast<double>(index % static_cast<std::size_t>(width)) + 0.5);
  }
  return moment / light;
}

class Display {
 public:
  // Such as "queued-2 59.94", and then optionally the swap at which the window moves to a monitor of a second rate.
  explicit Display(const char* description) {
    if (description == nullptr) std::abort();
    std::array<char, 32> kind{};
    double rate = 0.0;
    // NOLINTNEXTLINE(cert-err34-c): the tests write this text themselves.
    std::sscanf(description, "%31s %lf %zu %lf", kind.data(), &rate, &moves_at_, &second_rate_.value);
    const auto& names = substep::validation::display_kind_names;
    const auto* named = std::find(names.begin(), names.end(), kind.data());
    if (named == names.end() || rate <= 0.0) std::abort();
    model_.emplace(static_cast<DisplayKind>(named - names.begin()), Hertz{rate}, host_now());
  }

  void swap(GLFWwindow* window) {
    if (looks_) spots_.push_back(bright_spot(window));
    if (shows_) real<decltype(glfwSwapBuffers)>("glfwSwapBuffers")(window);
    const Instant called = host_now();
    if (swaps_ == 0) glGenQueries(2, queries_.data());
    const GLuint query = queries_.at(swaps_ % 2);
    GLint64 gpu_called = 0;
    glGetInteger64v(GL_TIMESTAMP, &gpu_called);
    glQueryCounter(query, GL_TIMESTAMP);
    glFlush();
    sleep_until(model_->swap(called, interval, [=] {
      GLint64 gpu_finished = 0;
      glGetQueryObjecti64v(query, GL_QUERY_RESULT, &gpu_finished);
      return called + std::chrono::nanoseconds(gpu_finished - gpu_called);
    }));
    unwritten_ = true;
    if (++swaps_ != moves_at_) return;
    model_->change_rate(second_rate_, host_now());
    glfwSetWindowPos(window, 30, 30);
  }

  void write() {
    GLint framebuffer = 1;
    if (unwritten_) glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    if (framebuffer != 0) return;
    unwritten_ = false;
    sleep_until(model_->first_write(host_now()));
  }

  void write_log() {
    std::FILE* log = std::fopen("display.csv", "w");
    if (log == nullptr) return std::perror("display.csv");
    std::fputs("# display 1\nswapped_ms,shown_ms,spot_x\n", log);
    for (std::size_t index = 0; index < model_->images().size(); ++index) {
      const DisplayModel::Image& image = model_->images()[index];
      std::fprintf(log, "%.4f,%.4f,%.4f\n", image.swapped.time_since_epoch().count(),
                   image.shown.time_since_epoch().count(), looks_ ? spots_[index] : 0.0);
    }
    std::fclose(log);
  }

  [[nodiscard]] int stated_rate() const { return static_cast<int>(model_->stated_rate().value); }

  int interval = 1;

 private:
  std::optional<DisplayModel> model_;
  std::size_t moves_at_ = 0;
  Hertz second_rate_;
  bool looks_ = std::getenv("SUBSTEP_TEST_FIND_SPOT") != nullptr;
  bool shows_ = std::getenv("SUBSTEP_TEST_REAL_SWAP") != nullptr;
  std::vector<double> spots_;
  std::array<GLuint, 2> queries_{};
  std::size_t swaps_ = 0;
  bool unwritten_ = false;
};

Display& display() {
  static Display one(std::getenv("SUBSTEP_TEST_DISPLAY"));
  return one;
}

template <auto function, typename... Arguments>
void writing(Arguments... arguments) {
  display().write();
  function(arguments...);
}

template <auto function, typename... Arguments>
GLFWglproc as_write(void (* /*type*/)(Arguments...)) {
  return reinterpret_cast<GLFWglproc>(&writing<function, Arguments...>);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): GLFW's names.
extern "C" {

void glfwSwapBuffers(GLFWwindow* window) {
  display().swap(window);
}

void glfwSwapInterval(int interval) {
  display().interval = interval;
}

const GLFWvidmode* glfwGetVideoMode(GLFWmonitor* monitor) {
  static GLFWvidmode mode;
  mode = *real<decltype(glfwGetVideoMode)>("glfwGetVideoMode")(monitor);
  mode.refreshRate = display().stated_rate();
  return &mode;
}

GLFWglproc glfwGetProcAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "glClear") return as_write<glClear>(glClear);
  if (wanted == "glBlitFramebuffer") return as_write<glBlitFramebuffer>(glBlitFramebuffer);
  if (wanted == "glDrawArraysInstanced") return as_write<glDrawArraysInstanced>(glDrawArraysInstanced);
  return real<decltype(glfwGetProcAddress)>("glfwGetProcAddress")(name);
}

void glfwTerminate() {
  display().write_log();
  real<decltype(glfwTerminate)>("glfwTerminate")();
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
