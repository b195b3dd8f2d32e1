#include "base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>

namespace substep {

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result(text);
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  std::replace_if(result.begin(), result.end(), is_control, '?');
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;  // Any number or key fits, and the message still fits on a line or two.
  return printable(text.substr(0, longest)).append(text.size() > longest ? "..." : "");
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  // from_chars takes no plus sign.
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0.0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  // Past a double's range it gives an infinity or a zero, which only its later versions call an error.
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string with_commas(std::uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

std::string brief(double value) {
  const double size = std::abs(value);
  constexpr double largest_rounded = 1e18;  // What llround can return.
  constexpr double rounds_to_100 = 99.95;   // From here on, three digits need no decimals.
  constexpr int most_decimals = 12;         // So that a rounding error is not spelt out in hundreds of zeros.
  if (size == 0.0 || !(size < largest_rounded)) return fmt::format("{:g}", value);
  if (size >= rounds_to_100)
    return fmt::format("{}{}", value < 0.0 ? "-" : "", with_commas(static_cast<std::uint64_t>(std::llround(size))));
  return fmt::format("{:.{}f}", value, std::min(2 - static_cast<int>(std::floor(std::log10(size))), most_decimals));
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

std::string system_reason() {
  return std::generic_category().message(errno);
}

}  // namespace substep
