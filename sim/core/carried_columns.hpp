#pragma once

#include <glm/vec3.hpp>

#include <string>
#include <vector>

namespace substep::sim {

/// A column of a particle file that is no position, velocity, mass or colour. It has a value for each particle, in
/// `numbers` if every cell is a number or blank, and otherwise in `texts`.
struct CarriedColumn {
  std::string name;             ///< As the file spells it.
  std::vector<double> numbers;  ///< Not a number where a cell is blank.
  std::vector<std::string> texts;
};

/// What a particle file holds beyond what the solvers need. It is kept so that a saved file has it again.
struct CarriedColumns {
  std::vector<CarriedColumn> columns;
  std::vector<glm::vec3> colours;  ///< Red, green and blue as a display takes them, from 0 to 1. Empty if it has none.
};

}  // namespace substep::sim
