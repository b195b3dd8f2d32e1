// Reading text files, and writing files safely.

#include "support/files.hpp"
#include "base/output_file.hpp"
#include "base/text_file.hpp"
#include "support/devices.hpp"

#include <substep/error.hpp>

#include <bit>
#include <cerrno>
#include <ostream>

namespace substep::test {
namespace {

template <typename Character>
std::string encoded(const std::basic_string<Character>& text, std::endian order) {
  std::string bytes;
  for (const Character unit : text) {
    for (std::size_t index = 0; index < sizeof(unit); ++index) {
      const std::size_t byte = order == std::endian::little ? index : sizeof(unit) - 1 - index;
      bytes += static_cast<char>(static_cast<std::uint32_t>(unit) >> (8 * byte));
    }
  }
  return bytes;
}

template <typename Character>
std::basic_string<Character> many_times(const Character* line) {
  std::basic_string<Character> text;
  for (int count = 0; count < 80'000; ++count) text += line;
  return text;
}

std::string text_of(const std::string& bytes) {
  return read_text_file(Folder().write("in.txt", bytes), 16U << 20U);
}

// The line has an odd length in each encoding's units, so the reader's blocks end at every place in it.
TEST(TextFile, ReadsTheSameInAnyEncodingWhereverABlockEnds) {
  const std::string expected = many_times("1\u00B5\u2212\U0001F30C\n");
  const std::string utf8 = many_times("1\u00B5\u2212\U0001F30C\r\r\n");
  const std::u16string utf16 = u"\uFEFF" + many_times(u"1\u00B5\u2212\U0001F30C\r\n");
  const std::u32string utf32 = U"\uFEFF" + many_times(U"1\u00B5\u2212\U0001F30C\r");
  for (const auto& [name, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"UTF-8", utf8},
           {"UTF-8 with a mark", "\uFEFF" + utf8},
           {"UTF-8 with two marks and an end-of-file mark", "\uFEFF\uFEFF" + utf8 + '\x1A'},
           {"UTF-16LE", encoded(utf16, std::endian::little)},
           {"UTF-16BE", encoded(utf16, std::endian::big)},
           {"UTF-32LE", encoded(utf32, std::endian::little)},
       }) {
    EXPECT_TRUE(text_of(bytes) == expected) << name;
  }
}

TEST(TextFile, KeepsBlankLinesAndBytesThatAreNotUtf8) {
  EXPECT_EQ(text_of("x (\xB5m)\r\n\r\n1\r\n"), "x (\xB5m)\n\n1\n");
  EXPECT_EQ(text_of(""), "");
  EXPECT_EQ(text_of("\xFF\xFE"), "");
}

TEST(TextFile, Utf16WithNoMarkIsRefusedWithTheCause) {
  EXPECT_THAT([] { return text_of(encoded(std::u16string(u"1 2 3\n"), std::endian::little)); },
              throws_with<InputError>("UTF-16 with a byte-order mark"));
}

}  // namespace
}  // namespace substep::test
