#pragma once

// A scene's parameters: by key for files, command lines and sliders, and as typed structs for code.

#include <substep/sim/values.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace substep::sim {

/// What it takes for a new value of a parameter to have its effect.
enum class Effect {
  redraw,   ///< Only the picture, the mouse or the pacing changes, and not the steps.
  live,     ///< The solver takes it between two steps.
  rebuild,  ///< A new Simulation must be made, which can take over the particles as they are.
  restart,  ///< The particles must be made again.
};

/// Declares one parameter. Scene files, `--set`, sliders, reloads and `substep scenes` all follow from it.
struct ParameterSpec {
  std::string key;
  std::string help;
  std::string unit;
  Effect effect = Effect::restart;
  double value = 0.0;  ///< The default; for a choice, its index.
  double min = 0.0;
  double max = 0.0;
  bool whole = false;
  /// Words that stand for 0, 1, ... With no range, one of them is required.
  std::vector<std::string> words;
  /// The range of its slider. If both are 0, it has none.
  double slider_min = 0.0;
  double slider_max = 0.0;
  /// If not empty, it matters only while the choice with this key has this word.
  std::pair<std::string, std::string> only_with;

  [[nodiscard]] bool is_choice() const { return min == max; }
  [[nodiscard]] bool has_slider() const { return slider_min != slider_max; }
  /// What it accepts, to follow "must be".
  [[nodiscard]] std::string accepts() const;
  [[nodiscard]] std::string text() const;
};

class Parameters;

/// The base of a struct of settings. Each member is declared once, by the call that gives it its value:
///
///     struct SpringSettings : Settings {
///       double stiffness = number({.key = "spring.stiffness", .help = "Of each spring", .unit = "N/m",
///                                  .effect = Effect::live, .value = 50, .max = 1e4});
///     };
///
/// `parameters_of<SpringSettings>()` lists the declarations, and `parameters.as<SpringSettings>()` reads the values.
class Settings {
 public:
  /// Reads from `values`, or takes the default of a key that is not there. Adds each declaration to `declared`. Either
  /// may be null, and both are used only while the struct is being made.
  Settings(const Parameters* values, std::vector<ParameterSpec>* declared) : values_(values), declared_(declared) {}

  // These two are for members' initialisers too, but Clang 22 refuses a protected template there.
  /// One of `spec.words`, as an enum whose values are in the order of the words.
  template <typename Enum>
  [[nodiscard]] Enum choice(const ParameterSpec& spec) const {
    return static_cast<Enum>(static_cast<int>(number(spec)));
  }
  /// Another struct of settings, as part of this one. `first_members` are its members that are not parameters.
  template <typename Group, typename... Members>
  [[nodiscard]] Group group(const Members&... first_members) const {
    return Group{*this, first_members...};
  }

 protected:
  [[nodiscard]] double number(const ParameterSpec& spec) const;
  [[nodiscard]] std::uint64_t whole_number(ParameterSpec spec) const;
  /// Empty while the parameter is `auto`, which is its default. Its `min` must be above 0.
  [[nodiscard]] std::optional<double> number_or_auto(ParameterSpec spec) const;
  [[nodiscard]] bool flag(ParameterSpec spec) const;
  /// One of `spec.words`.
  [[nodiscard]] std::string word(const ParameterSpec& spec) const;
  /// KEY.x, KEY.y and KEY.z, which a scene file may give as one array.
  [[nodiscard]] Vector3 vector(const ParameterSpec& spec, Vector3 value = {}) const;

 private:
  const Parameters* values_;
  std::vector<ParameterSpec>* declared_;
};

/// The declarations of a struct of settings, in order.
template <typename Group, typename... Members>
[[nodiscard]] std::vector<ParameterSpec> parameters_of(const Members&... first_members) {
  std::vector<ParameterSpec> declared;
  static_cast<void>(Group{Settings(nullptr, &declared), first_members...});
  return declared;
}

/// A scene's parameters with their current values.
class Parameters {
 public:
  /// One with a key that is already known takes the earlier one's place.
  void declare(const std::vector<ParameterSpec>& specs);

  /// Throws InputError for an unknown key, with the nearest known one, or for a value that the key does not accept.
  void set(std::string_view key, std::string_view text);
  void set(std::string_view key, double value);
  /// Sets KEY.x, KEY.y and KEY.z.
  void set_vector(std::string_view key, Vector3 value);
  /// Takes `other`'s value if there is a parameter of its key that accepts it.
  void adopt(const ParameterSpec& other);

  /// The values, as a struct of settings.
  template <typename Group, typename... Members>
  [[nodiscard]] Group as(const Members&... first_members) const {
    return Group{Settings(this, nullptr), first_members...};
  }

  /// Throws InputError for an unknown key, as set() does.
  [[nodiscard]] const ParameterSpec& at(std::string_view key) const { return specs_[index_of(key)]; }
  /// Null if there is none.
  [[nodiscard]] const ParameterSpec* find(std::string_view key) const;
  [[nodiscard]] const std::vector<ParameterSpec>& all() const { return specs_; }
  /// Whether the choice that `spec` depends on, if any, lets it matter.
  [[nodiscard]] bool applies(const ParameterSpec& spec) const {
    return spec.only_with.first.empty() || at(spec.only_with.first).text() == spec.only_with.second;
  }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view key) const;

  std::vector<ParameterSpec> specs_;
};

/// Starts the keys of the parameters that a scene declares for its own kernel. set() and at() let it be left out.
inline constexpr std::string_view user_prefix = "parameters.";

}  // namespace substep::sim
