#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace substep {

/// Without leading and trailing white space.
[[nodiscard]] std::string_view trim(std::string_view text);
/// With ASCII letters in lower case, whatever the locale.
[[nodiscard]] std::string lower(std::string_view text);
/// With its first letter in upper case.
[[nodiscard]] std::string capitalised(std::string text);
/// With control characters, which a terminal would obey, replaced.
[[nodiscard]] std::string printable(std::string_view text);
/// Users' text, made fit to quote in a message: short, and with no control characters.
[[nodiscard]] std::string excerpt(std::string_view text);
/// The number that the whole of `text` spells, with a decimal point whatever the locale. It may be NaN or infinite.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
/// 1048576 as "1,048,576".
[[nodiscard]] std::string with_commas(std::uint64_t count);
/// About three significant digits, with commas and never an exponent: "0.00123", "12.3", "1,234".
[[nodiscard]] std::string brief(double value);

/// What the last failed system call says, such as "Permission denied".
[[nodiscard]] std::string system_reason();

/// The items with `separator` between them.
template <typename Range>
[[nodiscard]] std::string join(const Range& items, std::string_view separator = ", ") {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    text.append(first ? std::string_view() : separator).append(item);
    first = false;
  }
  return text;
}

}  // namespace substep
