#include "scene/parameters.hpp"

#include "base/text.hpp"
#include "scene/scene.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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

[[noreturn]] void refuse(const ParameterSpec& spec, std::string_view given) {
  throw InputError(fmt::format("{} must be {}, not '{}'", spec.key, spec.accepts(), excerpt(given)));
}

}  // namespace

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& known) {
  const std::string wanted = lower(excerpt(word));
  const auto distance = [&](const std::string& other) {
    return other.ends_with(fmt::format(".{}", wanted)) ? 0 : edit_distance(wanted, other);
  };
  const auto best = std::min_element(known.begin(), known.end(),
                                     [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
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

std::string ParameterSpec::accepts() const {
  if (is_choice()) return join(words, " or ");
  const std::string range = whole ? fmt::format("a whole number from {:.0f} to {:.0f}", min, max)
                                  : fmt::format("a number from {:g} to {:g}", min, max);
  return words.empty() ? range : join(words) + " or " + range;
}

std::string ParameterSpec::text() const {
  if (value >= 0.0 && value < static_cast<double>(words.size()) && value == std::floor(value))
    return words[static_cast<std::size_t>(value)];
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

void Parameters::declare(const std::vector<ParameterSpec>& specs) {
  for (const ParameterSpec& spec : specs) {
    (find(spec.key) != nullptr ? specs_[index_of(spec.key)] : specs_.emplace_back()) = spec;
  }
}

void add_vector(std::vector<ParameterSpec>& specs, const ParameterSpec& spec, glm::dvec3 value) {
  for (int axis = 0; axis < 3; ++axis) {
    ParameterSpec& part = specs.emplace_back(spec);
    part.key = fmt::format("{}.{}", spec.key, "xyz"[axis]);
    part.value = value[axis];
  }
}

glm::dvec3 Parameters::vector(std::string_view key) const {
  return {number(fmt::format("{}.x", key)), number(fmt::format("{}.y", key)), number(fmt::format("{}.z", key))};
}

void Parameters::set_vector(std::string_view key, glm::dvec3 value) {
  for (int axis = 0; axis < 3; ++axis) set(fmt::format("{}.{}", key, "xyz"[axis]), value[axis]);
}

const ParameterSpec* Parameters::find(std::string_view key) const {
  const auto found = std::find_if(specs_.begin(), specs_.end(), [&](const ParameterSpec& s) { return s.key == key; });
  return found != specs_.end() ? &*found : nullptr;
}

void Parameters::adopt(const ParameterSpec& other) {
  try {
    if (find(other.key) != nullptr) set(other.key, other.text());
  } catch (const InputError&) {
    return;
  }
}

std::size_t Parameters::index_of(std::string_view key) const {
  const ParameterSpec* found = find(key);
  if (found == nullptr) found = find(fmt::format("{}{}", user_prefix, key));
  if (found != nullptr) return static_cast<std::size_t>(found - specs_.data());
  std::vector<std::string> keys;
  for (const ParameterSpec& spec : specs_) keys.push_back(spec.key);
  throw InputError(fmt::format("unknown parameter '{}'{}", excerpt(key), suggestion(key, keys)));
}

void Parameters::set(std::string_view key, std::string_view text) {
  ParameterSpec& spec = specs_[index_of(key)];
  const auto word = std::find(spec.words.begin(), spec.words.end(), lower(trim(text)));
  if (word != spec.words.end()) {
    spec.value = static_cast<double>(word - spec.words.begin());
    return;
  }
  const std::optional<double> value = parse_number(text);
  if (!value) refuse(spec, text);
  set(key, *value);
}

void Parameters::set(std::string_view key, double value) {
  ParameterSpec& spec = specs_[index_of(key)];
  const bool in_range = value >= spec.min && value <= spec.max;
  if (spec.is_choice() || !in_range || (spec.whole && value != std::floor(value)))
    refuse(spec, fmt::format("{}", value));
  spec.value = value;
}

}  // namespace substep::sim
