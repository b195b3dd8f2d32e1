#include "scene/scene_document.hpp"

#include "base/text.hpp"
#include "core/spelling.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {

SceneDocument::SceneDocument(std::string_view text, std::string origin) : origin_(std::move(origin)) {
  try {
    root_ = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: {}", origin_, error.source().begin.line, printable(error.description())));
  }
}

std::filesystem::path SceneDocument::locate(const std::string& path) const {
  if (path.starts_with(built_in_mark)) return path;
  return std::filesystem::path(origin_).parent_path() / path;
}

std::string SceneDocument::place(const toml::node* node) const {
  return fmt::format("{}:{}", origin_, node != nullptr ? node->source().begin.line : 1);
}

void SceneDocument::at(const toml::node* node, const std::function<void()>& action) const {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", place(node), error.what()));
  }
}

const toml::node* SceneDocument::take(const std::string& key) {
  read_keys_.push_back(key);
  return root_.at_path(key).node();
}

std::optional<std::string> SceneDocument::text(const std::string& key) {
  const toml::node* node = take(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) at(node, [&] { throw InputError(key + " must be text in quotes"); });
  return node->value<std::string>();
}

std::vector<std::string> SceneDocument::texts(const std::string& key) {
  const toml::node* node = take(key);
  std::vector<std::string> items;
  const auto add = [&](const toml::node& item) {
    if (!item.is_string()) at(&item, [&] { throw InputError(key + R"( must be a list of names, such as ["move"])"); });
    items.push_back(item.value_or(std::string()));
  };
  if (node != nullptr && node->is_array()) {
    for (const toml::node& item : *node->as_array()) add(item);
  } else if (node != nullptr) {
    add(*node);
  }
  return items;
}

std::vector<std::pair<std::string, const toml::node*>> SceneDocument::entries(const std::string& key) const {
  std::vector<std::pair<std::string, const toml::node*>> found;
  const toml::node* node = root_.at_path(key).node();
  if (node == nullptr) return found;
  if (!node->is_table()) at(node, [&] { throw InputError(fmt::format("{0} must be a table, under [{0}]", key)); });
  for (const auto& entry : *node->as_table()) found.emplace_back(entry.first.str(), &entry.second);
  std::sort(found.begin(), found.end(),
            [](const auto& a, const auto& b) { return a.second->source().begin < b.second->source().begin; });
  return found;
}

// NOLINTNEXTLINE(misc-no-recursion): the TOML parser limits how deep tables nest.
void SceneDocument::read_rest(const toml::table& table, const std::string& prefix, Parameters& parameters) const {
  for (const auto& entry : table) {
    const std::string key = prefix + std::string(entry.first.str());
    const toml::node& node = entry.second;
    if (std::find(read_keys_.begin(), read_keys_.end(), key) != read_keys_.end()) continue;
    if (node.is_table()) {
      read_rest(*node.as_table(), key + ".", parameters);
    } else if (parameters.find(key + ".x") == nullptr) {
      set(key, node, parameters);
    } else if (const toml::array* parts = node.as_array(); parts != nullptr && parts->size() == 3) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        set(fmt::format("{}.{}", key, "xyz"[axis]), (*parts)[axis], parameters);
    } else {
      at(&node, [&] { throw InputError(key + " must be three numbers, such as [1, 0, 0.5]"); });
    }
  }
}

void SceneDocument::set(const std::string& key, const toml::node& node, Parameters& parameters) const {
  at(&node, [&] {
    if (parameters.find(key) == nullptr) {
      std::vector<std::string> known = read_keys_;
      for (const ParameterSpec& spec : parameters.all()) {
        const bool part = spec.key.size() > 2 && spec.key[spec.key.size() - 2] == '.';
        const std::string name = spec.key.substr(0, spec.key.size() - (part ? 2 : 0));
        if (known.back() != name) known.push_back(name);
      }
      throw InputError(fmt::format("unknown key '{}'{}", excerpt(key), suggestion(key, known)));
    }
    if (const std::optional<double> number = node.value<double>(); number && node.is_number()) {
      parameters.set(key, *number);
    } else if (node.is_boolean()) {
      parameters.set(key, node.value_or(false) ? "true" : "false");
    } else {
      parameters.set(key, node.value<std::string>().value_or("a value of another kind"));
    }
  });
}

void check_keys(const toml::table& table, const std::string& key, const std::vector<std::string>& known) {
  for (const auto& entry : table) {
    const std::string_view name = entry.first.str();
    if (std::count(known.begin(), known.end(), name) > 0) continue;
    throw InputError(fmt::format("unknown key '{}' in {}{}", excerpt(name), key, suggestion(name, known)));
  }
}

std::optional<std::string> text_in(const toml::table& table, const std::string& key, std::string_view name) {
  const toml::node* node = table.get(name);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) throw InputError(fmt::format("{}.{} must be text in quotes", key, name));
  return node->value<std::string>();
}

bool is_identifier(std::string_view name) {
  const auto letter = [](char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return !name.empty() && letter(name[0]) &&
         std::all_of(name.begin(), name.end(), [&](char c) { return letter(c) || (c >= '0' && c <= '9'); });
}

}  // namespace substep::sim
