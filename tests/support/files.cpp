#include "support/files.hpp"

#include "base/folders.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <sstream>

namespace substep::test {
namespace {

namespace fs = std::filesystem;

fs::path beside_tests(const char* name) {
  return own_program_path().parent_path() / name;
}

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream text(line + ",");
  for (std::string cell; std::getline(text, cell, ',');) cells.push_back(cell);
  return cells;
}

}  // namespace

fs::path substep_program() {
  return beside_tests("substep");
}

fs::path driver_library() {
  return beside_tests("libsubstep_test_driver.so");
}

fs::path fixture(const std::string& name) {
  return fs::path(SUBSTEP_SOURCE_DIR) / "tests/fixtures" / name;
}

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Folder::Folder() {
  do {
    path_ = fs::temp_directory_path() / ("substep-test-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path_));
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

CaptureFile::CaptureFile(const fs::path& path) {
  std::istringstream text(read_file(path));
  std::getline(text, version_line);
  for (std::string line; std::getline(text, line) && !text.eof();) {
    if (line.starts_with("# ")) {
      const std::size_t colon = line.find(": ");
      properties[line.substr(2, colon - 2)] = line.substr(colon + 2);
    } else if (columns.empty()) {
      columns = cells_of(line);
    } else {
      const std::vector<std::string> cells = cells_of(line);
      EXPECT_EQ(cells.size(), columns.size()) << line;
      Row& row = rows.emplace_back();
      for (std::size_t index = 0; index < cells.size(); ++index) row[columns.at(index)] = cells[index];
    }
  }
}

double CaptureFile::sum(const std::string& column) const {
  double total = 0.0;
  for (const Row& row : rows) total += std::strtod(row.at(column).c_str(), nullptr);
  return total;
}

double CaptureFile::largest(const std::string& column) const {
  double most = 0.0;
  for (const Row& row : rows) most = std::max(most, std::strtod(row.at(column).c_str(), nullptr));
  return most;
}

}  // namespace substep::test
