#pragma once

// What a user's typing means as a number. It needs no Dear ImGui.

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::panels {

/// What may be typed.
struct Accepted {
  double min = 0.0;
  double max = 1.0;
  bool whole = false;
  std::string_view unit;  ///< May follow the number.
  std::string_view word;  ///< Such as "auto". It reads as infinity.
};

struct TypedNumber {
  std::optional<double> value;
  std::string refusal;  ///< Why there is no value, in a sentence.
};

/// Whether the commas of `text` could be those of 12,345,678.
[[nodiscard]] inline bool grouped_in_thousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  bool grouped = text.size() > 4 && text.size() % 4 != 0 && !text.starts_with('0');
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    grouped = grouped && ((text.size() - index) % 4 == 0 ? letter == ',' : letter >= '0' && letter <= '9');
  }
  return grouped;
}

/// A comma is a decimal point, except between the thousands of a count. Where it could be either, it is refused.
[[nodiscard]] inline TypedNumber read_typed(std::string_view typed, const Accepted& accepted) {
  std::string text = lower(trim(typed));
  if (!accepted.word.empty() && text == accepted.word) return {.value = HUGE_VAL};
  const bool unit_is_plain = accepted.unit.find_first_of("0123456789.,") != 0;  // Else it could be the number's end.
  if (unit_is_plain && text.ends_with(lower(accepted.unit))) text.resize(text.size() - accepted.unit.size());
  text = std::string(trim(text));

  std::string decimal = text;
  std::replace(decimal.begin(), decimal.end(), ',', '.');
  std::optional<double> value = parse_number(decimal);
  if (grouped_in_thousands(text)) {
    std::erase(text, ',');
    if (value && !accepted.whole)
      return {.refusal = fmt::format("That could be {} or {}. Type one of those.", *value, text)};
    value = parse_number(text);
  }
  if (value && *value >= accepted.min && *value <= accepted.max && (!accepted.whole || *value == std::floor(*value))) {
    return {.value = *value + 0.0};  // The sum turns -0 into 0.
  }
  return {.refusal = fmt::format("Must be a {}number from {:.6g} to {:.6g}{}{}.", accepted.whole ? "whole " : "",
                                 accepted.min, accepted.max, accepted.word.empty() ? "" : ", or ", accepted.word)};
}

}  // namespace substep::panels
