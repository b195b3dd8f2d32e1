#include <substep/sim/parameters.hpp>

#include "base/text.hpp"
#include "core/spelling.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

[[noreturn]] void refuse(const ParameterSpec& spec, std::string_view given) {
  throw InputError(fmt::format("{} must be {}, not '{}'", spec.key, spec.accepts(), excerpt(given)));
}

}  // namespace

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

double Settings::number(const ParameterSpec& spec) const {
  if (declared_ != nullptr) declared_->push_back(spec);
  const ParameterSpec* current = values_ != nullptr ? values_->find(spec.key) : nullptr;
  return current != nullptr ? current->value : spec.value;
}

std::uint64_t Settings::whole_number(ParameterSpec spec) const {
  spec.whole = true;
  return static_cast<std::uint64_t>(number(spec));
}

std::optional<double> Settings::number_or_auto(ParameterSpec spec) const {
  spec.words = {"auto"};
  const double value = number(spec);
  return value > 0.0 ? std::optional(value) : std::nullopt;
}

bool Settings::flag(ParameterSpec spec) const {
  spec.words = {"false", "true"};
  return number(spec) != 0.0;
}

std::string Settings::word(const ParameterSpec& spec) const {
  return spec.words.at(static_cast<std::size_t>(number(spec)));
}

Vector3 Settings::vector(const ParameterSpec& spec, Vector3 value) const {
  ParameterSpec part = spec;
  const auto along = [&](const char* axis, double otherwise) {
    part.key = spec.key + axis;
    part.value = otherwise;
    return number(part);
  };
  return {along(".x", value.x), along(".y", value.y), along(".z", value.z)};
}

void Parameters::declare(const std::vector<ParameterSpec>& specs) {
  for (const ParameterSpec& spec : specs) {
    (find(spec.key) != nullptr ? specs_[index_of(spec.key)] : specs_.emplace_back()) = spec;
  }
}

void Parameters::set_vector(std::string_view key, Vector3 value) {
  set(fmt::format("{}.x", key), value.x);
  set(fmt::format("{}.y", key), value.y);
  set(fmt::format("{}.z", key), value.z);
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
  keys.reserve(specs_.size());
  for (const ParameterSpec& spec : specs_) keys.push_back(spec.key);
  throw InputError(fmt::format("unknown parameter '{}'{}", excerpt(key), suggestion(key, keys)));
}

void Parameters::set(std::string_view key, std::string_view text) {
  ParameterSpec& spec = specs_[index_of(key)];
  auto word = std::find(spec.words.begin(), spec.words.end(), trim(text));
  if (word == spec.words.end()) word = std::find(spec.words.begin(), spec.words.end(), lower(trim(text)));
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
