#include "base/text_file.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>

namespace substep {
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

/// Turns a file's bytes into clean text, a block at a time.
class Decoder {
 public:
  explicit Decoder(Encoding encoding) : encoding_(encoding) {}

  std::string decode(std::string_view bytes) {
    std::string text =
        encoding_ == Encoding::utf8 ? std::string(bytes) : from_utf16(bytes, encoding_ == Encoding::utf16_big);
    while (at_start_ && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    at_start_ = false;
    if (text.ends_with('\x1A')) text.pop_back();  // DOS's end-of-file mark.
    if (!after_return_ && text.find('\r') == std::string::npos) return text;

    // Any run of returns, with or without a line feed after it, is one line end.
    std::size_t length = 0;
    for (const char c : text) {
      if (!after_return_ || (c != '\r' && c != '\n')) text[length++] = c == '\r' ? '\n' : c;
      after_return_ = c == '\r';
    }
    text.resize(length);
    return text;
  }

 private:
  Encoding encoding_;
  bool at_start_ = true;
  bool after_return_ = false;
};

}  // namespace

void read_text_blocks(const std::filesystem::path& path, std::uint64_t most_bytes,
                      const std::function<void(std::string_view)>& take) {
  const auto refuse = [&](const std::string& reason) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), reason));
  };
  const std::string too_large = fmt::format("it is larger than the limit of {} MiB", most_bytes >> 20U);
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) refuse("it is a folder");
  if (const auto size = std::filesystem::file_size(path, error); !error && size > most_bytes) refuse(too_large);
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse(system_reason());

  std::string block(std::size_t{1} << 16U, '\0');
  std::optional<Decoder> decoder;
  for (std::uint64_t total = 0; file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0;) {
    const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
    if (!decoder && detect(bytes) == Encoding::binary)
      refuse("it is not a text file (save a spreadsheet as CSV first)");
    if (!decoder) decoder.emplace(detect(bytes));
    total += bytes.size();
    if (total > most_bytes) refuse(too_large);
    take(decoder->decode(bytes));
  }
  if (file.bad()) refuse(system_reason());
}

std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::string text;
  read_text_blocks(path, most_bytes, [&](std::string_view block) { text += block; });
  return text;
}

}  // namespace substep
