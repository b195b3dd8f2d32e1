// A particle file's colours and other columns, from loading to saving and back.

#include "io/column_bytes.hpp"
#include "io/particle_file.hpp"
#include "io/saved_columns.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/particle_bytes.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace substep::test {
namespace {

using Lines = std::vector<std::string>;

// A line for the colours, on a scale of 255, and one for each column. Text is in brackets.
Lines lines_of(const sim::CarriedColumns& carried) {
  Lines lines;
  for (const glm::vec3 colour : carried.colours) {
    if (lines.empty()) lines.emplace_back("colours:");
    lines[0] += fmt::format(" {:.5g}/{:.5g}/{:.5g}", 255 * colour.x, 255 * colour.y, 255 * colour.z);
  }
  for (const sim::CarriedColumn& column : carried.columns) {
    lines.push_back(column.texts.empty() ? fmt::format("{}: {}", column.name, fmt::join(column.numbers, " "))
                                         : fmt::format("{}: [{}]", column.name, fmt::join(column.texts, "][")));
  }
  return lines;
}

sim::ParticleFile file_holding(const std::string& bytes, const std::string& columns = "") {
  return sim::load_particles(Folder().write("in", bytes), columns);
}

std::string saved_as(const std::string& name, const sim::ParticleFile& file, std::vector<sim::Column> extras = {}) {
  const Folder folder;
  sim::save_particles(folder / name, file.particles, std::move(extras),
                      {.leaves_out_massless = true, .carried = std::make_shared<sim::CarriedColumns>(file.carried)});
  return read_file(folder / name);
}

TEST(CarriedColumns, EveryReaderKeepsThem) {
  for (const auto& [bytes, lines] : std::vector<std::pair<std::string, Lines>>{
           {"Name,x,y,z,b,g,r,Radius (km)\nSun,0,0,0,0,128,255,7e5\nIo,1,0,0,3,2,1,\n",
            {"colours: 255/128/0 1/2/3", "Name: [Sun][Io]", "Radius (km): 700000 nan"}},
           {"x;y;z;red;green;blue;q\n0,5;0;0;1;0,2;0;-1,5\n", {"colours: 255/51/0", "q: -1.5"}},
           {"x,y,z,red,green,blue\n0,0,0,65535,257,0\n", {"colours: 255/1/0"}},
           {"x,y,z,r,g,b\n0,0,0,17.2,18.1,19\n", {"r: 17.2", "g: 18.1", "b: 19"}},  // A star's magnitudes.
           {"x,y,z,code,source\n0,0,0,007,4295806720123456789\n", {"code: [007]", "source: [4295806720123456789]"}},
           {"x,y,z,a,a\n0,0,0,1,2\n", {"a_0: 1", "a_1: 2"}},
           {"ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float Quality\nend_header\n"
            "1 2 3 1 0 1 0.5\n",
            {"colours: 1/0/1", "Quality: 0.5"}},
           {"FIELDS x y z rgb label\nTYPE F F F U U\nPOINTS 1\nDATA ascii\n1 2 3 16744449 4\n",
            {"colours: 255/128/1", "label: 4"}},
           {"ITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS id x y z c_heat\n7 1 2 3 0.25\n", {"id: 7", "c_heat: 0.25"}},
           {"1\nProperties=species:S:1:pos:R:3:charge:R:1\nNa 1 2 3 -1\n", {"species: [Na]", "charge: -1"}},
           {tipsy_bytes(std::endian::big, true),
            {"density: 8 nan nan", "temperature: 9 nan nan", "smoothing: 10 nan nan", "metals: 11 nan 28",
             "potential: 12 19 31", "softening: nan 18 30", "formation_time: nan nan 29"}}}) {
    EXPECT_EQ(lines_of(file_holding(bytes).carried), lines) << bytes;
  }
  EXPECT_EQ(lines_of(file_holding("7,1,2,3,9\n", "skip,x,y,z,radius").carried), (Lines{"column_1: 7", "radius: 9"}));
}

TEST(CarriedColumns, NumbersAndColoursComeBackFromEveryFormat) {
  for (const char* colours : {"255,128,0", "65535,300,0", "0.1,0.123456,1", "0.003921569,0,0"}) {
    const sim::ParticleFile file =
        file_holding(fmt::format("x,y,z,r,g,b,Radius,label,big\n1,2,3,{},0.1,3,-70000\n4,5,6,0,0,0,,255,5\n", colours));
    ASSERT_EQ(file.carried.colours.size(), 2U);
    for (const char* name : {"a.csv", "a.tsv", "a.ply"}) {
      const sim::ParticleFile again = file_holding(saved_as(name, file));
      EXPECT_EQ(again.carried.colours, file.carried.colours) << name << ' ' << colours;
      EXPECT_EQ(lines_of(again.carried), lines_of(file.carried)) << name;
      EXPECT_THAT(sim::losses_on_saving(name, file.carried), testing::IsEmpty());
    }
  }
}

TEST(CarriedColumns, TextComesBackFromATableAndIsNoFormula) {
  const Lines texts{"Smith, J.", R"(5" "disc")", "two\nlines", "a\tb;c|d", " padded ", "",         "=1+1",
                    "'=1+1",     "@home",        "-",          "# three",  "total",    "\xC3\x85", "'quoted'"};
  sim::ParticleFile file{.particles = sim::Particles(texts.size(), {.mass = 1.0})};
  file.carried.columns = {{.name = "=name, in full", .texts = texts}};
  for (const char* name : {"a.csv", "a.tsv"}) {
    const std::string table = saved_as(name, file);
    EXPECT_EQ(lines_of(file_holding(table).carried), lines_of(file.carried)) << table;
    EXPECT_FALSE(std::regex_search(table, std::regex("[,\t]\"?[=@]"))) << table;
  }
}

TEST(CarriedColumns, FollowTheirParticlesPastAbsentAndAddedOnes) {
  sim::ParticleFile file = file_holding("x,y,mass,name,spin_0,r,g,b\n1,0,0,a,1,9,9,9\n2,0,1,b,2,10,20,30\n");
  file.particles.push_back({.position = {3, 0, 0}, .mass = 1.0});
  EXPECT_EQ(saved_as("a.csv", file, {{"spin_0", {7, 8, 9}}}),
            "x,y,z,vx,vy,vz,mass,spin_0,red,green,blue,name\n2,0,0,0,0,0,1,8,10,20,30,b\n"
            "3,0,0,0,0,0,1,9,255,255,255,\n");
}

TEST(CarriedColumns, WhatAFormatCannotHoldIsTold) {
  const sim::ParticleFile file = file_holding("a,b,c,name,Size (m),mass\n1,2,3,Io,4,5\n", "x,y,z,skip,skip,skip");
  EXPECT_EQ(lines_of(file_holding(saved_as("a.ply", file)).carried), (Lines{"Size_(m): 4", "file_mass: 5"}));
  EXPECT_THAT(sim::losses_on_saving("a.ply", file.carried),
              testing::ElementsAre(testing::HasSubstr("PLY holds no text, so a.ply leaves out name"),
                                   testing::HasSubstr("'Size (m)' as Size_(m), 'mass' as file_mass")));
}

TEST(CarriedColumns, ComeBackFromTheirBytes) {
  const sim::CarriedColumns carried = file_holding("x,y,r,g,b,name,size\n1,2,3,4,5,Io,\n1,2,6,7,8,,0.5\n").carried;
  const std::string bytes = sim::encode_columns(carried);
  EXPECT_EQ(lines_of(sim::decode_columns(bytes, 2)), (Lines{"colours: 3/4/5 6/7/8", "name: [Io][]", "size: nan 0.5"}));
  EXPECT_THAT([&] { return sim::decode_columns(bytes, 1); }, throws_with<InputError>("2 rows, for 1 particles"));
  EXPECT_THAT([&] { return sim::decode_columns(bytes + 'x', 2); }, throws_with<InputError>("other bytes follow"));
  EXPECT_THAT([&] { return sim::decode_columns(bytes.substr(0, 50), 2); }, throws_with<InputError>("cut short"));
}

TEST(ParticleTable, ARowIsASummaryOnlyIfItStandsLastAndItsNumbersAgree) {
  const std::string two = "a,1,2,3\nb,3,6,7\n";
  for (const auto& [rows, names, warning] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"mean,9,9,9\n" + two, "name: [mean][a][b]", ""},
           {"a,1,2,3\nTotal,1,2,3\nb,3,6,7\n", "name: [a][Total][b]", ""},
           {two + "Mean,9,9,9\n", "name: [a][b][Mean]", "line 4: a row is labelled as a total or an average, but"},
           {two + "Total,4,8,10\nMean,2,4,5\n", "name: [a][b]", "was left out"},
           {two + "Total,,,\n", "name: [a][b]", "was left out"}}) {
    const sim::ParticleFile file = file_holding("name,x,y,z\n" + rows);
    EXPECT_EQ(lines_of(file.carried), Lines{names}) << rows;
    EXPECT_EQ(file.warnings.size(), warning.empty() ? 0U : 1U) << rows;
    EXPECT_THAT(file.warnings, testing::Each(testing::HasSubstr(warning)));
  }
}

}  // namespace
}  // namespace substep::test
