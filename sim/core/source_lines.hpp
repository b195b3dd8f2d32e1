#pragma once

#include <string>

namespace substep::sim {

/// The "FILE:LINE" that the #line directives in `source` give to one of its lines, which count from 1.
[[nodiscard]] std::string presumed_place(const std::string& source, std::size_t line);

}  // namespace substep::sim
