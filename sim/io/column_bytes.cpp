// The layout is in docs/formats.md, under Checkpoints.

#include "io/column_bytes.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace substep::sim {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");
static_assert(sizeof(glm::vec3) == 3 * sizeof(float));

constexpr std::size_t stored_count_bytes = sizeof(std::uint64_t);

void append_count(std::string& bytes, std::uint64_t count) {
  bytes += bytes_of(std::array{count});
}

void append_text(std::string& bytes, std::string_view text) {
  append_count(bytes, text.size());
  bytes += text;
}

template <typename Value>
void append_values(std::string& bytes, const std::vector<Value>& values) {
  append_count(bytes, values.size());
  bytes += bytes_of(values);
}

class StoredColumns {
 public:
  explicit StoredColumns(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// A count of items of at least `item_bytes` each. It is checked against what is left, so that it is safe to reserve.
  std::size_t count(std::size_t item_bytes) {
    const auto items = read_number<std::uint64_t>(take(stored_count_bytes).data(), std::endian::little);
    if (items > rest_.size() / item_bytes) throw InputError(cut_short);
    return items;
  }

  std::string text() { return std::string(take(count(1))); }

  template <typename Value>
  std::vector<Value> values() {
    std::vector<Value> items(count(sizeof(Value)));
    const std::string_view stored = take(items.size() * sizeof(Value));
    if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), stored.data(), stored.size());
    return items;
  }

 private:
  static constexpr const char* cut_short = "the columns of the particles' file are cut short";

  std::string_view take(std::size_t bytes) {
    if (bytes > rest_.size()) throw InputError(cut_short);
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return taken;
  }

  std::string_view rest_;
};

void check_stored_columns(const CarriedColumns& carried, std::size_t most_rows) {
  std::size_t rows = carried.colours.size();
  for (const CarriedColumn& column : carried.columns) {
    const std::size_t length = column.numbers.size() + column.texts.size();
    if (rows == 0) rows = length;
    if (length == rows && column.numbers.empty() != column.texts.empty()) continue;
    throw InputError(fmt::format("the column {} does not have one value for each particle", excerpt(column.name)));
  }
  if (rows > most_rows) {
    throw InputError(fmt::format("the columns of the particles' file have {} rows, for {} particles", with_commas(rows),
                                 with_commas(most_rows)));
  }
  const auto in_range = [](float value) { return value >= 0.0F && value <= 1.0F; };
  const auto is_colour = [&](glm::vec3 colour) {
    return in_range(colour.x) && in_range(colour.y) && in_range(colour.z);
  };
  if (!std::all_of(carried.colours.begin(), carried.colours.end(), is_colour)) {
    throw InputError("a particle's colour is not between 0 and 1");
  }
}

}  // namespace

std::string encode_columns(const CarriedColumns& carried) {
  std::string bytes;
  append_values(bytes, carried.colours);
  append_count(bytes, carried.columns.size());
  for (const CarriedColumn& column : carried.columns) {
    append_text(bytes, column.name);
    append_values(bytes, column.numbers);
    append_count(bytes, column.texts.size());
    for (const std::string& text : column.texts) append_text(bytes, text);
  }
  return bytes;
}

CarriedColumns decode_columns(std::string_view bytes, std::size_t most_rows) {
  StoredColumns stored(bytes);
  CarriedColumns carried;
  carried.colours = stored.values<glm::vec3>();
  carried.columns.resize(stored.count(3 * stored_count_bytes));
  for (CarriedColumn& column : carried.columns) {
    column.name = stored.text();
    column.numbers = stored.values<double>();
    column.texts.resize(stored.count(stored_count_bytes));
    for (std::string& text : column.texts) text = stored.text();
  }
  if (!stored.done()) throw InputError("other bytes follow the columns of the particles' file");
  check_stored_columns(carried, most_rows);
  return carried;
}

}  // namespace substep::sim
