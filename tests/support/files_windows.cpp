#include "support/files.hpp"

#include <cstdlib>

namespace substep::test {

void set_variable(const std::string& name, const std::string& value) {
  _putenv_s(name.c_str(), value.c_str());
}

}  // namespace substep::test
