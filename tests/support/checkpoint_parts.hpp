#pragma once

#include "base/bytes.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <string>

namespace substep::test {

/// A checkpoint taken apart as docs/formats.md describes it, so that a test can change it and keep its checksum right.
struct CheckpointParts {
  explicit CheckpointParts(const std::string& file) {
    std::size_t at = file.find('\n', version_line.size());
    header = file.substr(version_line.size(), at - version_line.size());
    ++at;
    const nlohmann::json json = nlohmann::json::parse(header);
    for (const nlohmann::json& array : json.at("arrays")) {
      at += (arrays[array.at("name")] = file.substr(at, array.at("bytes"))).size();
    }
  }

  /// With the header's list of arrays made to agree with `arrays`.
  [[nodiscard]] CheckpointParts with_sizes() const {
    nlohmann::json json = nlohmann::json::parse(header);
    json["arrays"] = nlohmann::json::array();
    for (const auto& [name, bytes] : arrays) json["arrays"].push_back({{"name", name}, {"bytes", bytes.size()}});
    CheckpointParts parts = *this;
    parts.header = json.dump();
    return parts;
  }

  [[nodiscard]] std::string joined() const {
    std::string file = fmt::format("{}{}\n", version_line, header);
    std::uint64_t sum = checksum(file);
    for (const auto& [name, bytes] : arrays) {
      file += bytes;
      sum = checksum(bytes, sum);
    }
    return file + fmt::format("{:016x}\n", sum);
  }

  static constexpr std::string_view version_line = "substep-checkpoint 1\n";
  std::string header;  ///< JSON.
  std::map<std::string, std::string> arrays;
};

}  // namespace substep::test
