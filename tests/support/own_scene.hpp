#pragma once

// Scenes with a kernel of their own, from text.

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

namespace substep::test {

class OwnScene : public testing::Test {
 protected:
  /// `keys` follow the first line, and `kernel` is the file k.cl.
  sim::Scene scene_of(const std::string& keys, const std::string& kernel = "") {
    folder.write("k.cl", kernel);
    return sim::load_scene(folder.write("s.toml", "version = 1\n" + keys));
  }

  void expect_refusal(const std::string& keys, const std::string& kernel, const std::string& message) {
    EXPECT_THAT([&] { sim::Simulation(compute, scene_of(keys, kernel)); }, throws_with<InputError>(message));
  }

  static std::string replaced(std::string text, const std::string& part, const std::string& other) {
    return text.replace(text.find(part), part.size(), other);
  }

  Folder folder;
  Compute compute{default_device()};
};

}  // namespace substep::test
