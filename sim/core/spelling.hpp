#pragma once

// Help for a user who has misspelt a name.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// The one of `known` that `word` is a likely misspelling of.
[[nodiscard]] std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& known);
/// "; did you mean 'x'?" with the nearest, or else the whole list.
[[nodiscard]] std::string suggestion(std::string_view word, const std::vector<std::string>& known);
/// Throws InputError, with a suggestion, for any of `words` that is not a known `kind` of thing.
void check_known(std::string_view kind, const std::vector<std::string>& words, const std::vector<std::string>& known);

/// The item with that `name`. Throws InputError as check_known() does.
template <typename Items>
[[nodiscard]] const auto& find_named(const Items& items, std::string_view kind, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  check_known(kind, {name}, names);
  return items.at(static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin()));
}

}  // namespace substep::sim
