#include "io/particle_file.hpp"

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/particle_bytes.hpp"

#include <substep/error.hpp>

#include <glm/common.hpp>

#include <sstream>

namespace substep::test {
namespace {

const std::vector<Values> two_points{{1, 2, 3, 0, 0, 0, 0.5}, {4, 5, 6, 0, 0, 0, 0.5}};

sim::ParticleFile load_bytes(const std::string& bytes, const std::string& columns = "") {
  return sim::load_particles(Folder().write("in", bytes), columns);
}

std::string with(std::string text, const std::string& part, const std::string& other) {
  return text.replace(text.find(part), part.size(), other);
}

TEST(ParticleFile, BinaryPlyHasAnyTypeInEitherByteOrder) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const std::string& bytes : {ply_bytes<std::int8_t>("char", order), ply_bytes<std::uint8_t>("uint8", order),
                                     ply_bytes<std::int16_t>("short", order), ply_bytes<std::uint16_t>("uint16", order),
                                     ply_bytes<std::int32_t>("int32", order), ply_bytes<std::uint32_t>("uint", order),
                                     ply_bytes<float>("float32", order), ply_bytes<double>("double", order)}) {
      EXPECT_EQ(rows_of(load_bytes(bytes).particles), two_points);
    }
  }
}

TEST(ParticleFile, TextPlyReadsHoweverItWasSaved) {
  std::string windows = "\xEF\xBB\xBF";
  std::string wide = "\xFF\xFE";
  for (const char c : ascii_ply) {
    windows += c == '\n' ? "\r\n" : std::string(1, c);
    wide += {c, '\0'};
  }
  for (const std::string& bytes : {ascii_ply, windows, wide, with(ascii_ply, "ply\nformat ascii", "PLY\nFormat\tASCII"),
                                   with(ascii_ply, "1 2 3\n", "\n  1,0\t2 3 \n\n")}) {
    EXPECT_EQ(rows_of(load_bytes(bytes).particles), two_points) << bytes;
  }
}

TEST(ParticleFile, TipsyHasEitherByteOrderAndEitherHeader) {
  const std::vector<Values> rows{{2, 3, 4, 5, 6, 7, 1}, {12, 13, 14, 15, 16, 17, 11}, {22, 23, 24, 25, 26, 27, 21}};
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const bool padded : {false, true}) EXPECT_EQ(rows_of(load_bytes(tipsy_bytes(order, padded)).particles), rows);
  }
}

TEST(ParticleFile, SixColumnsAreGuessedAloudOrNamed) {
  const sim::ParticleFile coloured = load_bytes("1 2 3 255 0 10\n4 5 6 0 7 90\n");
  EXPECT_EQ(rows_of(coloured.particles), two_points);
  EXPECT_THAT(coloured.warnings, testing::ElementsAre(testing::HasSubstr("x,y,z,red,green,blue is a guess")));
  const sim::ParticleFile moving = load_bytes("1 2 3 0.5 -1 0\n");
  EXPECT_EQ(rows_of(moving.particles)[0], (Values{1, 2, 3, 0.5, -1, 0, 1}));
  EXPECT_THAT(moving.warnings, testing::ElementsAre(testing::HasSubstr("x,y,z,vx,vy,vz is a guess")));

  const sim::ParticleFile named = load_bytes("1 2 3 255 0 10\n", "x,y,z,vx,vy,vz");
  EXPECT_EQ(rows_of(named.particles)[0], (Values{1, 2, 3, 255, 0, 10, 1}));
  EXPECT_THAT(named.warnings, testing::IsEmpty());
  EXPECT_EQ(rows_of(load_bytes("a;b;c;d\n7;3;2;1\n", "mass,z,y,x").particles)[0], (Values{1, 2, 3, 0, 0, 0, 7}));
  EXPECT_THAT([] { return load_bytes("1 2 3\n", "x,y,z,mass"); }, throws_with<InputError>("4 columns were named"));
  EXPECT_THAT([] { return load_bytes("1 2 3\n", "a,b,c"); }, throws_with<InputError>("x and y must be among them"));
}

TEST(ParticleFile, BadInputNamesItsPlaceAndCause) {
  const std::string ply = ply_bytes<float>("float", std::endian::little);
  const std::string tipsy = tipsy_bytes(std::endian::little, true);
  const std::string nan = stored<float>(std::numeric_limits<double>::quiet_NaN());
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {ply.substr(0, 60), "in:4: the file ends inside its header"},
           {ply.substr(0, ply.size() - 2), std::to_string(ply.size() - 22) + ": vertex 2 of 2: the file ends here"},
           {with(ply, "vertex 2", "vertex 4000000000"), "declares 4,000,000,000 of the element vertex"},
           {with(ply, "vertex 2", "vertex 18446744073709551615"), "room for at most"},
           {with(ply, "vertex 2", "vertex -2"), "in:6: '-2' is not a count"},
           {with(ply, "vertex 2", "vertex 0"), "no vertices"},
           {with(ply, "float y", "float w"), "no property y"},
           {with(ply, "float y", "half y"), "in:10: 'half' is not a PLY type"},
           {with(ply, stored<float>(5), nan), "vertex 2 of 2: y is nan"},
           {with(ascii_ply, "4 5 6", "4 nan 6"), "in:11: vertex 2 of 2: y is nan"},
           {with(ascii_ply, "4 5 6", "4 5.25"), "in:11: vertex 2 of 2: this line has fewer values"},
           {with(ascii_ply, "2 0 1", "3 0 1"), "in:12: face 1 of 1: the file ends here"},
           {with(ascii_ply, "2 0 1", "-1 0 1"), "a list cannot have -1 items"},
           {tipsy.substr(0, 100), "which take 160 bytes, but the file has 100, so it is truncated"},
           {with(tipsy, stored<int>(3), stored<int>(4)), "counts 4 particles, but 1 gas, 1 dark and 1 star"},
           {with(tipsy, stored<float>(23), nan), "byte 116: particle 3 (star): y is nan"},
       }) {
    EXPECT_THAT([&given = bytes] { return load_bytes(given); }, throws_with<InputError>(message));
  }
}

TEST(ParticleFile, PlyComesBackExactlyAndCarriesExtraColumns) {
  const sim::Particles particles{{{0.1, 1e300, -3}, {4, 5e-300, 6}, 0.7}, {{1, 2, 3}, {}, 0}};
  const Folder folder;
  for (const char* name : {"out.PLY", "out.csv"}) {
    sim::save_particles(folder / name, particles, {{"age", {8, 9}}});
    EXPECT_EQ(rows_of(sim::load_particles(folder / name).particles), rows_of(particles));
  }
  EXPECT_THAT(read_file(folder / "out.PLY"), testing::HasSubstr("property double mass\nproperty double age\n"));
  EXPECT_THAT(read_file(folder / "out.csv"), testing::EndsWith("\n1,2,3,0,0,0,0,9\n"));
}

TEST(ParticleFile, TheSamplesGiveTheirCountsAndBoxes) {
  const std::filesystem::path folder = SUBSTEP_SOURCE_DIR "/../shared/samples/particles";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the samples are not here";
  std::string table = read_file(folder / "expected.csv");
  std::replace(table.begin(), table.end(), ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  int files = 0;
  std::size_t count = 0;
  glm::dvec3 low{};
  glm::dvec3 high{};
  for (std::string name; rows >> name >> count >> low.x >> low.y >> low.z >> high.x >> high.y >> high.z; ++files) {
    const sim::Particles particles = sim::load_particles(folder / name).particles;
    ASSERT_EQ(particles.size(), count) << name;
    glm::dvec3 least = particles[0].position;
    glm::dvec3 most = least;
    for (const sim::Particle& particle : particles) {
      least = glm::min(least, particle.position);
      most = glm::max(most, particle.position);
    }
    EXPECT_TRUE(least == low && most == high) << name;
  }
  EXPECT_EQ(files, 5);
}

}  // namespace
}  // namespace substep::test
