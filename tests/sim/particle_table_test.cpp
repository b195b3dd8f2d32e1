#include "io/particle_file.hpp"

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/particle_bytes.hpp"

#include <substep/error.hpp>

#include <bit>
#include <random>

namespace substep::test {
namespace {

std::vector<Values> load(const std::string& bytes) {
  return rows_of(sim::load_particles(Folder().write("in.csv", bytes)).particles);
}

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST(ParticleTable, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = "x,y,z,vx,vy,vz,mass\n1.5,-2,3,0.25,0,1e-3,2\n4,5,6,7,8,9,0.5\n";
  const std::vector<Values> expected{{1.5, -2, 3, 0.25, 0, 1e-3, 2}, {4, 5, 6, 7, 8, 9, 0.5}};
  // NOLINTBEGIN(bugprone-suspicious-missing-comma)
  for (const std::string& bytes : std::vector<std::string>{
           clean,
           as_utf16(clean),
           "x,y,z,vx,vy,vz,mass\nm,m,m,m/s,m/s,m/s,kg\n1.5,-2,3,0.25,0,1e-3,2\n#1,1,1,1,1,1,1\n4,5,6,7,8,9,0.5\n",
           "\xEF\xBB\xBFx,y,z,vx,vy,vz,mass\r\n1.5,-2,3,0.25,0,1e-3,2\r\n4,5,6,7,8,9,0.5",
           "x,y,z,vx,vy,vz,mass\r1.5,-2,3,0.25,0,1e-3,2\r4,5,6,7,8,9,0.5\r",
           "sep=;\nx;y;z;vx;vy;vz;mass\n1,5;-2;3;0,25;0;1E-03;2\n4;5;6;7;8;9;0,5\n;;;;;;\n",
           "My stars,,,\n\n\"X\",\"Y\",\"Z\",\"VX\",\"VY\",\"VZ\",\"Mass\"\n\"1.5\", -2, +3, .25, 0, 0.001, "
           "2\n4,5,6,7,8,9,0.5\n",
           "name\tMass "
           "(kg)\tvel_x\tvel_y\tvel_z\tz\ty\tx\n\"a\nb\"\t2\t0.25\t0\t1e-3\t3\t-2\t1.5\nc\t0.5\t7\t8\t9\t6\t5\t4\n",
           "# m x y z vx vy vz\n2 1.5 -2 3   0.25 0 1D-3\n# a remark\n0.5 4 5 6 7 8 9\n",
           "-1 2 1.5 -2 3 0.25 0 1e-3\n-1 0.5 4 5 6 7 8 9\n",
       }) {
    EXPECT_EQ(load(bytes), expected) << bytes;
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST(ParticleTable, PositionsAloneAreAtRestWithAMassOfOneInAll) {
  EXPECT_EQ(load("1 2 3\n4 5 6\n"), (std::vector<Values>{{1, 2, 3, 0, 0, 0, 0.5}, {4, 5, 6, 0, 0, 0, 0.5}}));
}

TEST(ParticleTable, BadInputNamesItsPlaceAndCause) {
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "in.csv:1: found no particles"},
           {"x,y,z\n", "no particles"},
           {"x,y,z,vx\n1,2,3,4\n", "in.csv:1: no column is named vy"},
           {"x,y,z,x\n1,2,3,4\n", "two columns are named x"},
           {"x,y,z\n1,2,3\n1,nan,3\n", "in.csv:3: y is 'nan'"},
           {"x,y,z\n1,2,3\n#DIV/0!,2,3\n", "in.csv:3: x is '#DIV/0!'"},
           {"x,y,z\n1,2,3\n1,2\n", "in.csv:3: z is missing"},
           {"x,y,z\n1,2,3,4\n", "in.csv:2: this row has 4 cells"},
           {"x,y,z,mass\n1,2,3,-1\n", "cannot be negative"},
           {"x;y;z\n1,5;2;3\n1.234;2;3\n", "in.csv:3: '1.234' is ambiguous"},
           {"1,oops,3\n4,5,6\n", "in.csv:2: the row above"},
           {"1 2 3 4 5\n", "5 unnamed columns"},
           {std::string("PK\3\4\0\0\0", 7), "not a text file"},
       }) {
    EXPECT_THAT([&text = bytes] { return load(text); }, throws_with<InputError>(message));
  }
}

TEST(ParticleTable, AnyFiniteValueComesBackExactly) {
  std::mt19937_64 random(6);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  const auto any = [&] {
    const auto value = std::bit_cast<double>(random());
    return std::isfinite(value) ? value : 0.0;
  };
  sim::Particles particles(500);
  for (sim::Particle& p : particles) p = {{any(), any(), any()}, {any(), any(), any()}, std::abs(any())};
  const Folder folder;
  sim::save_particles(folder / "out.csv", particles);
  EXPECT_TRUE(read_file(folder / "out.csv").starts_with("x,y,z,vx,vy,vz,mass\n"));
  EXPECT_EQ(rows_of(sim::load_particles(folder / "out.csv").particles), rows_of(particles));
}

TEST(ParticleTable, AFileOverTheLimitIsRefusedUnread) {
  const Folder folder;
  std::filesystem::resize_file(folder.write("huge.csv", ""), 5ULL << 30U);
  EXPECT_THAT([&] { return sim::load_particles(folder / "huge.csv"); }, throws_with<InputError>("limit of 4096 MiB"));
}

}  // namespace
}  // namespace substep::test
