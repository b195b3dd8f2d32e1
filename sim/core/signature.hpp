#pragma once

#include "compute/cl.hpp"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace substep::sim {

/// A kernel's arguments, as its source declares them.
struct Signature {
  struct Argument {
    enum class Kind { value, array, local_array };
    std::string name;
    std::string type;  ///< Of an array's element, or of the value.
    Kind kind = Kind::value;
    bool writable = false;  ///< An array that is neither `const` nor `constant`.
  };

  std::vector<Argument> arguments;
  std::array<std::size_t, 3> group{};  ///< Zeros unless the kernel requires a work-group size.
};

/// Every kernel's signature as text, to keep beside a binary. Needs a program built with -cl-kernel-arg-info.
[[nodiscard]] std::string describe_kernels(const cl::Program& program);
[[nodiscard]] std::map<std::string, Signature> parse_signatures(const std::string& description);

}  // namespace substep::sim
