#include "compute/cache.hpp"

#include "base/folders.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>

namespace substep {

std::optional<std::filesystem::path> cache_folder() {
  const char* own = std::getenv("SUBSTEP_CACHE");
  if (own == nullptr || *own == '\0') return user_cache_folder();
  return std::string_view(own) == "off" ? std::nullopt : std::optional<std::filesystem::path>(own);
}

// The compute units are in the key because a CPU driver can be given fewer cores, and a GPU can be partitioned.
KeptMeasurement::KeptMeasurement(const DeviceInfo& device, const std::string& subject)
    : key_(fmt::format("{} on {} ({}, {} compute units), {}, driver {}", subject, device.name, name(device.kind),
                       device.compute_units, device.platform, device.driver)) {
  std::replace_if(
      key_.begin(), key_.end(), [](char letter) { return static_cast<unsigned char>(letter) > 0x7F; },
      '?');  // JSON must be UTF-8, and a driver's strings need not be.
  if (const auto folder = cache_folder()) {
    path_ = *folder / "measured" / fmt::format("{:016x}.json", std::hash<std::string>{}(key_));
  }
}

std::optional<std::vector<double>> KeptMeasurement::read(std::size_t count) const {
  try {
    const nlohmann::json entry = nlohmann::json::parse(std::ifstream(path_));
    auto numbers = entry.at("numbers").get<std::vector<double>>();
    const bool positive = std::all_of(numbers.begin(), numbers.end(), [](double number) { return number > 0.0; });
    if (entry.at("of") != key_ || numbers.size() != count || !positive) return std::nullopt;
    return numbers;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool KeptMeasurement::write(const std::vector<double>& numbers) const {
  if (path_.empty()) return false;
  std::error_code failure;
  std::filesystem::create_directories(path_.parent_path(), failure);

  // By way of another name, so that a run that starts meanwhile never reads half a file.
  const auto draft = std::filesystem::path(path_).replace_extension(std::to_string(std::random_device{}()));
  std::ofstream file(draft);
  file << nlohmann::json{{"of", key_}, {"numbers", numbers}} << '\n';
  file.close();
  if (file) std::filesystem::rename(draft, path_, failure);
  const bool kept = file && !failure;
  std::filesystem::remove(draft, failure);
  return kept;
}

}  // namespace substep
