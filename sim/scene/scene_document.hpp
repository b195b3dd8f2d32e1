#pragma once

#include <substep/sim/scene.hpp>

#include <toml++/toml.h>

#include <functional>

namespace substep::sim {

/// Starts the origin of a scene that is built in, and so the paths of its files.
inline constexpr std::string_view built_in_mark = "built-in:";

/// A scene's TOML. It puts the file and the line into errors, and knows which keys have been read.
class SceneDocument {
 public:
  SceneDocument(std::string_view text, std::string origin);

  [[nodiscard]] const std::string& origin() const { return origin_; }
  /// A path as the scene gives it, which is from the scene's own folder.
  [[nodiscard]] std::filesystem::path locate(const std::string& path) const;

  /// Null if it is absent. The key counts as read, with all that is under it.
  [[nodiscard]] const toml::node* take(const std::string& key);
  [[nodiscard]] std::optional<std::string> text(const std::string& key);
  [[nodiscard]] bool holds_number(const std::string& key) const { return root_.at_path(key).is_number(); }
  [[nodiscard]] bool holds(const std::string& key) const { return root_.at_path(key).node() != nullptr; }
  /// One string, or an array of them.
  [[nodiscard]] std::vector<std::string> texts(const std::string& key);
  /// Of the table at `key`, in the order of the file.
  [[nodiscard]] std::vector<std::pair<std::string, const toml::node*>> entries(const std::string& key) const;

  /// "FILE:LINE" of `node`, or of the first line if it is null.
  [[nodiscard]] std::string place(const toml::node* node) const;
  /// Runs `action`, and adds the place of `node` to an InputError from it.
  void at(const toml::node* node, const std::function<void()>& action) const;
  void at(std::string_view key, const std::function<void()>& action) const { at(root_.at_path(key).node(), action); }

  /// Sets every key that has not been read as a parameter.
  void read_rest(Parameters& parameters) const { read_rest(root_, "", parameters); }

 private:
  void read_rest(const toml::table& table, const std::string& prefix, Parameters& parameters) const;
  void set(const std::string& key, const toml::node& node, Parameters& parameters) const;

  std::string origin_;
  toml::table root_;
  std::vector<std::string> read_keys_;
};

/// Throws InputError, with a suggestion, if the table that the scene has at `key` holds any but the `known` keys.
void check_keys(const toml::table& table, const std::string& key, const std::vector<std::string>& known);
/// The text under `name` in the table that the scene has at `key`. Throws InputError if it is something else.
[[nodiscard]] std::optional<std::string> text_in(const toml::table& table, const std::string& key,
                                                 std::string_view name);
/// Whether `name` is letters, digits and _, and does not start with a digit.
[[nodiscard]] bool is_identifier(std::string_view name);

}  // namespace substep::sim
