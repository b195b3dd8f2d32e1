#include "base/text_file.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <array>
#include <fstream>
#include <system_error>

namespace substep {
namespace {

// Large enough that the calls cost nothing, and small enough that a block is still in the cache when it is parsed.
constexpr std::size_t text_block_bytes = 64U << 10U;
constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

/// ICU's conversion to UTF-8 from the encoding that a file's byte-order mark names. The Unicode encodings need none of
/// ICU's data tables.
class Utf8Converter {
 public:
  explicit Utf8Converter(std::string_view file_start) {
    const char* encoding =
        ucnv_detectUnicodeSignature(file_start.data(), static_cast<std::int32_t>(file_start.size()), nullptr, &status_);
    if (encoding == nullptr) return;
    from_.adoptInstead(ucnv_open(encoding, &status_));
    to_.adoptInstead(ucnv_open("UTF-8", &status_));
  }
  Utf8Converter(const Utf8Converter&) = delete;
  Utf8Converter& operator=(const Utf8Converter&) = delete;
  ~Utf8Converter() = default;

  /// A character that `block` cuts in two comes out with the next block. False if ICU fails.
  [[nodiscard]] bool convert(std::string& block) {
    if (from_.isNull() != 0) return U_SUCCESS(status_) != 0;
    std::string text(U8_MAX_LENGTH * (block.size() + 1), '\0');
    const char* source = block.data();
    char* target = text.data();
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, target + text.size(), &source, source + block.size(),
                   pivot_.data(), &pivot_read_, &pivot_write_, pivot_.data() + pivot_.size(), /*reset=*/0, /*flush=*/0,
                   &status_);
    block.assign(text.data(), target);
    return U_SUCCESS(status_) != 0;
  }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};  ///< ICU's scratch space, which must last from block to block.
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
};

/// Turns every system's line ends into LF, a block at a time.
class LineEnds {
 public:
  // A run of CRs and the LF after it, if any, are one line end: a program that writes CRLF to a text stream on Windows
  // makes CR CR LF.
  void unify(std::string& block) {
    if (block.ends_with('\x1A')) block.pop_back();  // The end-of-file mark that Windows's `copy` appends.
    if (!after_cr_ && block.find('\r') == std::string::npos) return;
    std::size_t length = 0;
    for (const char c : block) {
      if (!after_cr_ || (c != '\r' && c != '\n')) block[length++] = c == '\r' ? '\n' : c;
      after_cr_ = c == '\r';
    }
    block.resize(length);
  }

 private:
  bool after_cr_ = false;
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

  std::string block;
  std::uint64_t bytes_read = 0;
  const auto read_block = [&] {
    block.resize(text_block_bytes);
    block.resize(static_cast<std::size_t>(file.read(block.data(), text_block_bytes).gcount()));
    if (file.bad()) refuse(system_reason());
    bytes_read += block.size();
    if (bytes_read > most_bytes) refuse(too_large);  // A pipe has no size to check beforehand.
    return !block.empty();
  };

  if (!read_block()) return;
  Utf8Converter converter(block);
  LineEnds line_ends;
  for (bool first = true; first || read_block(); first = false) {
    if (!converter.convert(block) || (first && block.find('\0') != std::string::npos)) {
      refuse("it is not a text file in UTF-8, or in UTF-16 with a byte-order mark (save a spreadsheet as CSV first)");
    }
    // There may be two marks, where a tool took the first for text and saved it with its own.
    while (first && block.starts_with(utf8_byte_order_mark)) block.erase(0, utf8_byte_order_mark.size());
    line_ends.unify(block);
    take(block);
  }
}

std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::string text;
  read_text_blocks(path, most_bytes, [&](std::string_view block) { text += block; });
  return text;
}

}  // namespace substep
