// docs/architecture.md says which folders of sim/ may include which.

#include "support/files.hpp"

#include <gtest/gtest.h>

#include <map>
#include <sstream>

namespace substep::test {
namespace {

namespace fs = std::filesystem;

// From the bottom up. Empty for a path outside sim/.
std::optional<int> level_of(const fs::path& path) {
  const std::map<std::string, int> levels{{"snapshot", 0}, {"core", 1},    {"scene", 2},     {"parts", 3},
                                          {"io", 4},       {"solvers", 5}, {"simulation", 6}};
  // The other installed headers only declare what the levels share.
  if (path == "substep/sim/simulation.hpp" || path == "substep/sim/scene_file.hpp") return levels.at("simulation");
  const auto found = levels.find(path.begin()->string());
  return found != levels.end() ? std::optional(found->second) : std::nullopt;
}

TEST(SimLayers, IncludesPointDownAndNoSolverIncludesAnother) {
  const fs::path root = fs::path(SUBSTEP_SOURCE_DIR) / "sim";
  if (!fs::exists(root)) GTEST_SKIP() << "the sources are not on this machine";
  int checked = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const fs::path file = entry.path().lexically_relative(root);
    if (!entry.is_regular_file() || !level_of(file)) continue;
    std::istringstream lines(read_file(entry.path()));
    for (std::string line; std::getline(lines, line);) {
      constexpr std::string_view directive = "#include ";
      if (!line.starts_with(directive)) continue;
      const fs::path header = line.substr(directive.size() + 1, line.size() - directive.size() - 2);
      if (!level_of(header)) continue;
      ++checked;
      EXPECT_LE(level_of(header), level_of(file)) << file << " includes " << header;
      if (*file.begin() == "solvers" && *header.begin() == "solvers") {
        EXPECT_EQ(file.parent_path(), header.parent_path()) << file << " includes " << header;
      }
    }
  }
  EXPECT_GT(checked, 100);
}

}  // namespace
}  // namespace substep::test
