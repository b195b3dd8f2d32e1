#include "files/text_file.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace substep::sim {
namespace {

enum class Encoding { utf8, utf16_little, utf16_big, binary };

Encoding detect(std::string_view start) {
  if (start.starts_with("\xFF\xFE")) return Encoding::utf16_little;
  if (start.starts_with("\xFE\xFF")) return Encoding::utf16_big;
  if (start.size() >= 4 && start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0) {
    return Encoding::utf16_little;
  }
  return start.find('\0') == std::string_view::npos ? Encoding::utf8 : Encoding::binary;
}

// Characters past the basic plane become U+FFFD: none of them can be part of a key or a number.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  const auto put = [&](unsigned byte) { text.push_back(static_cast<char>(byte)); };
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const unsigned first = static_cast<unsigned char>(bytes[at]);
    const unsigned second = static_cast<unsigned char>(bytes[at + 1]);
    unsigned code = big_endian ? first << 8U | second : second << 8U | first;
    if (code >= 0xD800 && code < 0xE000) code = 0xFFFD;
    if (code < 0x80) {
      put(code);
      continue;
    }
    if (code >= 0x800) put(0xE0U | code >> 12U);
    put(code >= 0x800 ? 0x80U | (code >> 6U & 0x3FU) : 0xC0U | code >> 6U);
    put(0x80U | (code & 0x3FU));
  }
  return text;
}

void normalise(std::string& text) {
  while (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end-of-file mark.
  if (text.find('\n') == std::string::npos) {
    std::replace(text.begin(), text.end(), '\r', '\n');
    return;
  }
  std::size_t length = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool before_line_end = text[at] == '\r' && (text[at + 1] == '\n' || text[at + 1] == '\r');
    if (!before_line_end) text[length++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(length);
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  const auto refuse = [&](const std::string& reason) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), reason));
  };
  const std::string too_large = fmt::format("it is larger than the limit of {} MiB", most_bytes >> 20U);
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) refuse("it is a folder");
  if (const auto size = std::filesystem::file_size(path, error); !error && size > most_bytes) refuse(too_large);
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse(std::generic_category().message(errno));

  std::string text;
  std::string block(std::size_t{1} << 16U, '\0');
  Encoding encoding = Encoding::utf8;
  while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.empty()) encoding = detect(bytes);
    if (encoding == Encoding::binary) refuse("it is not a text file (save a spreadsheet as CSV first)");
    if (text.size() + bytes.size() > most_bytes) refuse(too_large);
    text += bytes;
  }
  if (file.bad()) refuse(std::generic_category().message(errno));

  if (encoding != Encoding::utf8) text = from_utf16(text, encoding == Encoding::utf16_big);
  normalise(text);
  return text;
}

}  // namespace substep::sim
