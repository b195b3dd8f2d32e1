// The names under which programs and people write positions, velocities, masses and colours.

#include "base/text.hpp"
#include "io/column_map.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace substep::sim {
namespace {

using Names = std::vector<std::string>;
/// One way to name a vector: the names that each of its axes may have, best first.
using Spelling = std::array<Names, 3>;

bool is_ascii_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_small_letter(char c) {
  return c >= 'a' && c <= 'z';
}

bool is_capital(char c) {
  return c >= 'A' && c <= 'Z';
}

// Only these may follow a name, so that x_err and mass_fraction are not taken for x and mass.
bool is_unit_word(const std::string& word) {
  static const std::set<std::string_view> units{
      "m",        "cm",    "mm",       "um",     "nm",     "km",     "pc",       "kpc",  "mpc",  "au",    "ly",
      "ft",       "in",    "inch",     "metre",  "metres", "meter",  "meters",   "ang",  "px",   "pixel", "pixels",
      "angstrom", "s",     "ms",       "ps",     "fs",     "sec",    "second",   "day",  "yr",   "year",  "myr",
      "gyr",      "per",   "mps",      "kms",    "kmps",   "kmh",    "kph",      "mph",  "cms",  "kg",    "mg",
      "gram",     "grams", "kilogram", "lb",     "lbs",    "tonnes", "amu",      "msun", "msol", "sun",   "solar",
      "si",       "cgs",   "earth",    "mearth", "mjup",   "units",  "kilograms"};
  return units.contains(word);
}

// "particleVelocity[0] (m/s)" gives particle, velocity and 0. A bracket is kept only if it holds an index or an axis.
Names words_of(std::string_view label) {
  Names words(1);
  for (std::size_t at = 0; at < label.size(); ++at) {
    const char c = label[at];
    if (c == '(' || c == '[') {
      const std::size_t end = std::min(label.find_first_of(")]", at), label.size());
      const bool index = end == at + 2 && std::string_view("0123xyzXYZijk").find(label[at + 1]) != std::string::npos;
      if (!index) at = end;
    }
    const bool part_of_word = is_small_letter(c) || is_capital(c) || is_ascii_digit(c);
    const bool starts_word = is_capital(c) && at > 0 && is_small_letter(label[at - 1]);
    if ((!part_of_word || starts_word) && !words.back().empty()) words.emplace_back();
    if (part_of_word) words.back() += lower({&c, 1});
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// Without a column's number or a word such as "particle" in front, and without a unit behind: "3:x_kpc" gives "x".
std::string name_without_unit(std::string_view label) {
  static const std::set<std::string_view> fillers{"particle", "particles", "atom", "body", "star", "initial", "init"};
  const Names words = words_of(label);
  const auto is_number = [](const std::string& word) { return std::all_of(word.begin(), word.end(), is_ascii_digit); };
  auto first = words.begin();
  while (words.end() - first > 1 && (is_number(*first) || fillers.contains(*first))) ++first;
  auto last = words.end();
  for (auto word = words.end(); word - first > 1 && (is_unit_word(word[-1]) || is_number(word[-1])); --word) {
    if (is_unit_word(word[-1])) last = word - 1;  // A number counts only as a unit's power, as in m_s-1.
  }
  return join(Names(first, last), "");
}

Spelling with_axes(const std::string& before, std::string_view axes, const std::string& after = "") {
  return {{{before + axes[0] + after}, {before + axes[1] + after}, {before + axes[2] + after}}};
}

void add_words(std::vector<Spelling>& spellings, const Names& words) {
  for (const std::string& word : words) {
    for (const char* axes : {"xyz", "012", "123", "ijk", "uvw"}) spellings.push_back(with_axes(word, axes));
    for (const char* axes : {"xyz", "uvw"}) spellings.push_back(with_axes("", axes, word));
  }
}

// Each list has the least ambiguous first: beside x, y and z, px is a momentum and rx a rotation.
std::vector<Spelling> position_spellings() {
  std::vector<Spelling> spellings{{{{"x", "posx", "positionx", "easting"},
                                    {"y", "posy", "positiony", "northing"},
                                    {"z", "posz", "positionz", "elevation", "altitude"}}}};
  add_words(spellings, {"pos", "position", "positions", "point", "points", "coord", "coords", "coordinate",
                        "coordinates", "loc", "location", "centre", "center", "centroid"});
  for (const char* letter : {"r", "q"}) spellings.push_back(with_axes(letter, "xyz"));
  for (const char* letter : {"u", "c", "p", "0"}) spellings.push_back(with_axes("", "xyz", letter));
  for (const char* axes : {"012", "123"}) spellings.push_back(with_axes("x", axes));
  spellings.push_back(with_axes("p", "xyz"));
  return spellings;
}

std::vector<Spelling> velocity_spellings() {
  std::vector<Spelling> spellings{
      {{{"vx", "velx", "velocityx"}, {"vy", "vely", "velocityy"}, {"vz", "velz", "velocityz"}}}};
  add_words(spellings, {"vel", "velo", "velocity", "velocities", "speed", "dot"});
  for (const char* letter : {"v", "u"}) {
    for (const char* axes : {"xyz", "012", "123"}) spellings.push_back(with_axes(letter, axes));
  }
  spellings.push_back(with_axes("v", "xyz", "0"));
  spellings.push_back(with_axes("d", "xyz", "dt"));
  return spellings;
}

std::vector<Spelling> colour_spellings() {
  std::vector<Spelling> spellings{
      {{{"red", "r", "diffusered"}, {"green", "g", "diffusegreen"}, {"blue", "b", "diffuseblue"}}}};
  for (const char* word : {"colour", "color", "rgb"}) {
    for (const char* axes : {"rgb", "012"}) spellings.push_back(with_axes(word, axes));
  }
  return spellings;
}

class ColumnFinder {
 public:
  explicit ColumnFinder(std::vector<std::string> labels) : map_{.labels = std::move(labels)} {
    for (std::size_t column = 0; column < map_.width(); ++column) {
      bare_[bare_name(map_.labels[column])].push_back(column);
      without_unit_[name_without_unit(map_.labels[column])].push_back(column);
    }
  }

  [[nodiscard]] ColumnMap& map() { return map_; }

  void take(std::size_t field, const Names& names) {
    const Columns* found = find(names);
    if (found == nullptr) return;
    map_.columns.at(field) = found->front();
    if (found->size() == 1 || field >= red_field) return;
    map_.conflict = "two columns are named " + std::string(field_names.at(field)) + ": " +
                    excerpt(map_.labels[(*found)[0]]) + " and " + excerpt(map_.labels[(*found)[1]]);
  }

  void take(Field vector, const Spelling& spelling) {
    for (std::size_t axis = 0; axis < 3; ++axis) take(vector + axis, spelling.at(axis));
  }

  /// Takes the first of `spellings` whose x is there, with at least `fewest_axes` in all.
  bool take_first(Field vector, const std::vector<Spelling>& spellings, std::ptrdiff_t fewest_axes) {
    const auto present = [&](const Names& names) { return find(names) != nullptr; };
    const auto chosen = std::find_if(spellings.begin(), spellings.end(), [&](const Spelling& spelling) {
      return present(spelling[0]) && std::count_if(spelling.begin(), spelling.end(), present) >= fewest_axes;
    });
    if (chosen != spellings.end()) take(vector, *chosen);
    return chosen != spellings.end();
  }

 private:
  using Columns = std::vector<std::size_t>;

  [[nodiscard]] const Columns* find(const Names& names) const {
    for (const auto* index : {&bare_, &without_unit_}) {
      for (const std::string& name : names) {
        if (const auto found = index->find(name); found != index->end()) return &found->second;
      }
    }
    return nullptr;
  }

  ColumnMap map_;
  std::map<std::string, Columns> bare_;
  std::map<std::string, Columns> without_unit_;
};

}  // namespace

std::string bare_name(std::string_view label) {
  std::string name = lower(label.substr(0, label.find_first_of("([")));
  std::erase_if(name, [](char c) { return !is_small_letter(c) && !is_ascii_digit(c); });
  return name;
}

ColumnMap map_columns(std::vector<std::string> labels, Uvw uvw) {
  static const std::vector<Spelling> positions = position_spellings();
  static const std::vector<Spelling> velocities = velocity_spellings();
  static const std::vector<Spelling> colours = colour_spellings();
  ColumnFinder finder(std::move(labels));
  // Where no spelling is whole, the plainest is taken as far as it goes, so that check() can say what is missing.
  if (!finder.take_first(x_field, positions, 2)) finder.take(x_field, positions.front());
  // Beside three coordinates, u and v without w are most likely a place in a texture.
  const auto dimensions = std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(finder.map().axes(x_field)), 2);
  if (!finder.take_first(vx_field, velocities, 2) &&
      !(uvw == Uvw::velocity && finder.take_first(vx_field, {with_axes("", "uvw")}, dimensions))) {
    finder.take(vx_field, velocities.front());
  }
  finder.take(mass_field, Names{"mass", "m", "masses", "massg", "masse", "masa", "massa"});
  finder.take_first(red_field, colours, 3);  // A lone r is a radius.
  return std::move(finder.map());
}

}  // namespace substep::sim
