#include "run/saves.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <utility>

namespace substep::app {

// A checkpoint brings a scene's name with it, so only plain characters of it are used.
std::string unused_name(std::string scene, std::string_view ending) {
  std::erase_if(scene, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-' && c != '_'; });
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}-{}{}", scene.empty() ? "scene" : scene.substr(0, 100), number, ending);
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) return name;
  }
}

std::string write_screenshot(const render::Image& image, const std::string& path) {
  const std::string ending = lower(std::filesystem::path(path).extension().string());
  write_file(path, [&](std::ostream& out) { render::write_image(out, image, ending); });
  return "saved a screenshot to " + path;
}

void Saves::write(Write job, bool announced) {
  finish();
  writing_ = std::async(std::launch::async, [job = std::move(job)]() mutable {
    return std::exchange(job, nullptr)();  // What it holds is freed on its own thread too.
  });
  announced_ = announced;
}

void Saves::save_scene(const sim::Scene& scene) {
  finish();
  write(
      [path = unused_name(scene.name, ".toml"), text = sim::write_scene(scene, ".")] {
        write_file(path, [&](std::ostream& out) { out << text; });
        return "saved the scene to " + path;
      },
      true);
}

void Saves::save_screenshot(render::Image image) {
  finish();
  write([path = unused_name(simulation_.scene().name, ".png"),
         image = std::move(image)] { return write_screenshot(image, path); },
        true);
}

void Saves::save_state(std::string_view ending) {
  finish();
  simulation_.pacer().drain();
  simulation_.pacer().mark("save");
  const std::string path = unused_name(simulation_.scene().name, ending);
  write(
      [save = simulation_.stage_save(path), losses = losses_in_save(simulation_.scene(), path)] {
        std::string message = save();
        for (const std::string& loss : losses) message += "\n" + loss;
        return message;
      },
      true);
}

void Saves::save_if_due() {
  if (const auto stop = next_stop(); stop && simulation_.pacer().status().step >= *stop) {
    simulation_.pacer().drain();
    write(simulation_.stage_save(series_), false);
  }
}

void Saves::poll() {
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  finish();
  save_if_due();
}

bool Saves::finish() {
  if (!writing_.valid()) return complete_;
  try {
    const std::string message = writing_.get();
    if (announced_) notices_.confirm(message);
  } catch (const Error& error) {
    notices_.announce(error.what());
    complete_ = false;
  }
  return complete_;
}

}  // namespace substep::app
