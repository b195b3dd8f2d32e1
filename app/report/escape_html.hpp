#pragma once

#include "base/text.hpp"

namespace substep::app {

/// Any text, made fit to stand in an element or a quoted attribute of HTML or SVG.
[[nodiscard]] inline std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped.append("&#").append(std::to_string(static_cast<int>(c))).append(";");
    }
  }
  return escaped;
}

}  // namespace substep::app
