#include "core/spelling.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace substep::sim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& known) {
  const std::string wanted = lower(excerpt(word));
  const auto distance = [&](const std::string& other) {
    return other.ends_with(fmt::format(".{}", wanted)) ? 0 : edit_distance(wanted, other);
  };
  const auto best = std::min_element(known.begin(), known.end(),
                                     [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
  // With more than a third of its letters wrong, it is another word.
  if (best == known.end() || distance(*best) > (wanted.size() + 2) / 3) return std::nullopt;
  return *best;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  const std::optional<std::string> meant = nearest(word, known);
  return meant ? fmt::format("; did you mean '{}'?", *meant) : fmt::format("; the choices are {}", join(known));
}

void check_known(std::string_view kind, const std::vector<std::string>& words, const std::vector<std::string>& known) {
  for (const std::string& word : words) {
    if (std::count(known.begin(), known.end(), word) > 0) continue;
    throw InputError(fmt::format("unknown {} '{}'{}", kind, excerpt(word), suggestion(word, known)));
  }
}

}  // namespace substep::sim
