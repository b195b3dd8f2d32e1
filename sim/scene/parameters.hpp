#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// Declares one setting of a scene. Scene files, `--set`, sliders and `substep scenes` all follow from it.
struct ParameterSpec {
  std::string key;
  std::string help;
  std::string unit;
  double value = 0.0;  ///< The default; for a choice, its index.
  double min = 0.0;
  double max = 0.0;
  bool whole = false;
  /// Words that stand for 0, 1, ... With no range, one of them is required.
  std::vector<std::string> words;
  /// If not both 0, the range of a slider: the parameter can change between two steps, with no reset.
  double slider_min = 0.0;
  double slider_max = 0.0;
  /// If not empty, it matters only while the choice with this key has this word.
  std::pair<std::string, std::string> only_with;

  [[nodiscard]] bool is_choice() const { return min == max; }
  [[nodiscard]] bool live() const { return slider_min != slider_max; }
  /// What it accepts, to follow "must be".
  [[nodiscard]] std::string accepts() const;
  [[nodiscard]] std::string text() const;
};

/// A scene's parameters with their current values.
class Parameters {
 public:
  /// One with a key that is already known takes the earlier one's place.
  void declare(const std::vector<ParameterSpec>& specs);

  /// Throws InputError for an unknown key, with the nearest known one, or for a value that the key does not accept.
  void set(std::string_view key, std::string_view text);
  void set(std::string_view key, double value);
  /// Sets KEY.x, KEY.y and KEY.z.
  void set_vector(std::string_view key, glm::dvec3 value);
  /// Takes `other`'s value if there is a parameter of its key that accepts it.
  void adopt(const ParameterSpec& other);

  [[nodiscard]] double number(std::string_view key) const { return spec(key).value; }
  [[nodiscard]] std::uint64_t count(std::string_view key) const { return static_cast<std::uint64_t>(number(key)); }
  [[nodiscard]] std::string word(std::string_view key) const { return spec(key).text(); }
  /// From KEY.x, KEY.y and KEY.z.
  [[nodiscard]] glm::dvec3 vector(std::string_view key) const;
  [[nodiscard]] bool applies(const ParameterSpec& spec) const {
    return spec.only_with.first.empty() || word(spec.only_with.first) == spec.only_with.second;
  }
  /// Null if there is none.
  [[nodiscard]] const ParameterSpec* find(std::string_view key) const;
  [[nodiscard]] const std::vector<ParameterSpec>& all() const { return specs_; }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view key) const;
  [[nodiscard]] const ParameterSpec& spec(std::string_view key) const { return specs_[index_of(key)]; }

  std::vector<ParameterSpec> specs_;
};

/// Adds KEY.x, KEY.y and KEY.z, which a scene file may give as one array.
void add_vector(std::vector<ParameterSpec>& specs, const ParameterSpec& spec, glm::dvec3 value);
/// Those that every scene has.
[[nodiscard]] std::vector<ParameterSpec> common_parameters();
/// `specs`, and the common parameters of those keys with other defaults.
[[nodiscard]] std::vector<ParameterSpec> with_defaults(std::vector<ParameterSpec> specs,
                                                       const std::vector<std::pair<std::string, std::string>>& values);

/// Throws InputError, with a suggestion, for any of `words` that is not a known `kind` of thing.
void check_known(std::string_view kind, const std::vector<std::string>& words, const std::vector<std::string>& known);
/// The one of `known` that `word` is a likely misspelling of.
[[nodiscard]] std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& known);
/// "; did you mean 'x'?" with the nearest, or else the whole list.
[[nodiscard]] std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace substep::sim
