#include "io/ply_header.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "io/table_text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <charconv>

namespace substep::sim {
namespace {

// Headers take a few hundred bytes. The limit keeps a damaged one from being sought through a huge file.
constexpr std::size_t longest_ply_header = 1U << 20U;

using Words = std::vector<std::string_view>;

template <typename Number>
constexpr PlyType ply_type{sizeof(Number), [](const char* at, std::endian order) {
                             return static_cast<double>(read_number<Number>(at, order));
                           }};

template <typename Number>
constexpr PlyType long_ply_type{sizeof(Number), ply_type<Number>.read, [](const char* at, std::endian order) {
                                  return std::to_string(read_number<Number>(at, order));
                                }};

PlyType ply_type_named(std::string_view word) {
  struct Named {
    std::string_view name;
    std::string_view alias;
    PlyType type;
  };
  static constexpr std::array<Named, 10> types{{{"char", "int8", ply_type<std::int8_t>},
                                                {"uchar", "uint8", ply_type<std::uint8_t>},
                                                {"short", "int16", ply_type<std::int16_t>},
                                                {"ushort", "uint16", ply_type<std::uint16_t>},
                                                {"int", "int32", ply_type<std::int32_t>},
                                                {"uint", "uint32", ply_type<std::uint32_t>},
                                                {"int64", "int64", long_ply_type<std::int64_t>},
                                                {"uint64", "uint64", long_ply_type<std::uint64_t>},
                                                {"float", "float32", ply_type<float>},
                                                {"double", "float64", ply_type<double>}}};
  for (const Named& named : types) {
    if (word == named.name || word == named.alias) return named.type;
  }
  throw InputError(fmt::format("'{}' is not a PLY type, such as float, double or uchar", excerpt(word)));
}

std::optional<std::endian> ply_order(const Words& words) {
  const std::string_view format = words.size() > 1 ? words[1] : "";
  if (format == "ascii") return std::nullopt;
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  throw InputError(
      fmt::format("the format must be ascii, binary_little_endian or binary_big_endian, not '{}'", excerpt(format)));
}

PlyElement ply_element(const Words& words) {
  if (words.size() != 3) throw InputError("expected 'element NAME COUNT'");
  PlyElement element{.name = excerpt(words[1])};
  const auto [end, error] = std::from_chars(words[2].data(), words[2].data() + words[2].size(), element.count);
  if (error != std::errc() || end != words[2].data() + words[2].size()) {
    throw InputError(fmt::format("'{}' is not a count", excerpt(words[2])));
  }
  return element;
}

PlyProperty ply_property(const Words& words, std::string_view row) {
  if (words.size() == 5 && words[1] == "list") {
    return {.name = excerpt(words[4]), .type = ply_type_named(words[3]), .length = ply_type_named(words[2])};
  }
  if (words.size() != 3) throw InputError("expected 'property TYPE NAME' or 'property list TYPE TYPE NAME'");
  Words as_written;
  split_row(row, white_space, as_written);
  return {.name = std::string(as_written.back()), .type = ply_type_named(words[1])};
}

// `words` are those of `row`, in lower case.
void add_ply_line(const Words& words, std::string_view row, PlyHeader& header) {
  if (words[0] == "element") {
    header.elements.push_back(ply_element(words));
  } else if (words[0] == "property") {
    if (header.elements.empty()) throw InputError("a property comes before any element");
    header.elements.back().properties.push_back(ply_property(words, row));
  } else if (words[0] != "ply" && words[0] != "comment" && words[0] != "obj_info") {
    throw InputError(fmt::format("'{}' does not belong in a PLY header; is end_header missing?", excerpt(words[0])));
  }
}

}  // namespace

PlyHeader parse_ply_header(std::string_view bytes, const std::string& origin) {
  const std::string_view head = bytes.substr(0, longest_ply_header);
  PlyHeader header;
  bool has_format = false;
  std::size_t line = 1;
  Words words;
  try {
    for (std::size_t at = 0, end = 0; (end = head.find('\n', at)) != std::string_view::npos; at = end + 1, ++line) {
      const std::string_view row = trim(head.substr(at, end - at));
      const std::string lowered = lower(row);
      split_row(lowered, white_space, words);
      if (words.empty()) continue;
      if (words[0] == "end_header") {
        if (!has_format) throw InputError("the header has no format line");
        header.body = bytes.substr(end + 1);
        return header;
      }
      if (words[0] == "format") {
        header.order = ply_order(words);
        has_format = true;
      } else {
        add_ply_line(words, row, header);
      }
    }
    throw InputError(head.size() < bytes.size() ? "the header is longer than the limit of 1 MiB"
                                                : "the file ends inside its header, so it is truncated");
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", origin, line, error.what()));
  }
}

}  // namespace substep::sim
