// Particle files as other programs and people write them: what is read from each, and what the user is told.

#include "io/particle_file.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/particle_bytes.hpp"

#include <substep/error.hpp>

namespace substep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

sim::ParticleFile sample(const std::string& name, const std::string& columns = "") {
  return sim::load_particles(fixture("everyday/particles/" + name), columns);
}

sim::ParticleFile typed(const std::string& text, const std::string& columns = "") {
  return sim::parse_text(text, "in", columns);
}

Values first_of(const sim::ParticleFile& file) {
  return rows_of(file.particles).at(0);
}

// The text after "--columns " in a message.
std::string columns_advised_in(const std::string& message) {
  const std::size_t start = message.rfind("--columns ") + std::string_view("--columns ").size();
  return message.substr(start, message.find(' ', start) - start);
}

TEST(EverydayFiles, ThoseThatDescribeThemselvesAreBelieved) {
  const Values still{1.5, 2.5, 3.5, 0, 0, 0, 0.25};
  const auto moving = [](double mass) { return Values{1.5, 2.5, 3.5, 0.25, -0.5, 0.75, mass}; };
  const Values scanned{12.5, 40.25, 3.75, 0, 0, 0, 0.25};
  for (const auto& [name, first, told] : std::vector<std::tuple<std::string, Values, std::string>>{
           {"scan-intensity-rgb.pts", scanned, "colour from columns 5, 6, 7; kept: column 4 (intensity)"},
           {"scan-intensity.pts", scanned, "as a PTS scan: 4 particles; position from columns 1, 2, 3; no velocity"},
           {"dump-id-type-pos-vel.lammpstrj", moving(0.25), "no mass; kept: id, type"},
           {"dump-id-pos-extras.lammpstrj", still, "kept: id, q, c_heat"},
           {"dump-grains.liggghts", moving(1.5), "as a LAMMPS dump: 4 particles"},
           {"molecule.xyz", still, "as XYZ: 4 particles; position from columns 2, 3, 4"},
           {"extended.xyz", moving(0.25), "velocity from velo:0, velo:1, velo:2"},
           {"flat-table.csv", {1.5, 2.5, 0, 0.25, -0.5, 0, 2}, "position from x, y, with z = 0"},
           {"paraview-points.csv", moving(0.25), "position from Points:0, Points:1, Points:2"},
           {"mass-with-unit.csv", moving(70), "mass from mass_kg"},
           {"velocity-uvw.csv", moving(2), "velocity from u, v, w"},
           {"comment-header-rx.txt", moving(2), "position from rx, ry, rz"},
           {"cloudcompare-count-comma.asc", still, "colour from R, G, B"},
           {"sph-preamble.csv", moving(0.25), "header on line 4"},
       }) {
    const sim::ParticleFile file = sample(name);
    EXPECT_EQ(file.particles.size(), 4U) << name;
    EXPECT_EQ(first_of(file), first) << name;
    EXPECT_THAT(file.describe(name), HasSubstr(told));
    EXPECT_THAT(file.warnings, IsEmpty()) << name;
  }
  EXPECT_EQ(sample("hash-first-cell.csv").particles.size(), 3U);
}

TEST(EverydayFiles, AHeaderIsUnderstoodInAnyCommonSpelling) {
  for (const char* header : {
           "x_m,y_m,z_m,vx_m_s,vy_m_s,vz_m_s,m_kg",
           "pos[0],pos[1],pos[2],vel[0],vel[1],vel[2],masses",
           "Points_0,Points_1,Points_2,U_0,U_1,U_2,Mass in kg",
           "position_1,position_2,position_3,velocity_1,velocity_2,velocity_3,particle_mass",
           "x-coordinate,y-coordinate,z-coordinate,x-velocity,y-velocity,z-velocity,Mass/kg",
           "xPos,yPos,zPos,xVel,yVel,zVel,massKg",
           "Easting,Northing,Elevation,Velocity[i] (m/s),Velocity[j] (m/s),Velocity[k] (m/s),m",
           "x1,x2,x3,v1,v2,v3,mass_msun",
           "% x y z xdot ydot zdot mass",
           "# Columns: x y z vx vy vz m",
           "# 1:x 2:y 3:z 4:vx 5:vy 6:vz 7:m",
           "# x [kpc] y [kpc] z [kpc] vx [km / s] vy [km / s] vz [km / s] m [Msun]",
           R"(VARIABLES = "X", "Y", "Z", "U", "V", "W", "M")",
           "x, y, z of the run\nx,y,z,vx,vy,vz,mass",
       }) {
    const sim::ParticleFile file = typed(std::string(header) + "\n1,2,3,4,5,6,7\n");
    EXPECT_EQ(first_of(file), (Values{1, 2, 3, 4, 5, 6, 7})) << header;
    EXPECT_THAT(file.warnings, IsEmpty()) << header;
  }
}

TEST(EverydayFiles, ColumnsThatOnlyLookLikeFieldsAreNotUsed) {
  for (const char* header : {"x,y,z,x_err,y_err,z_err", "x,y,z,rx,ry,rz", "x,y,z,px,py,pz", "x,y,z,u,v,r"}) {
    const sim::ParticleFile file = typed(std::string(header) + "\n1,2,3,4,5,6\n");
    EXPECT_EQ(first_of(file), (Values{1, 2, 3, 0, 0, 0, 1})) << header;
    EXPECT_THAT(file.columns, HasSubstr("kept: " + std::string(header).substr(6, 1)));
  }
}

TEST(EverydayFiles, FollowingTheAdviceOfAWarningGivesTheRightValues) {
  for (const auto& [text, right] : std::vector<std::pair<std::string, Values>>{
           {read_file(fixture("everyday/particles/mass-last-no-header.txt")), {1.5, 2.5, 3.5, 0.25, -0.5, 0.75, 2}},
           {"stellar_mass,z,y,x\n7,3,2,1\n", {1, 2, 3, 0, 0, 0, 7}},
           {"id,x,y,depth\n9,1,2,3\n", {1, 2, 3, 0, 0, 0, 1}},
           {"gas_vel_a,gas_vel_b,gas_vel_c,x,y,z\n4,5,6,1,2,3\n", {1, 2, 3, 4, 5, 6, 1}},
           {"1\nan atom\nAr 1 2 3 4 5 6\n", {1, 2, 3, 4, 5, 6, 1}},
           {"1 2 3 40 50 60\n", {1, 2, 3, 40, 50, 60, 1}},
       }) {
    const sim::ParticleFile file = typed(text);
    ASSERT_EQ(file.warnings.size(), 1U) << text;
    EXPECT_NE(first_of(file), right);
    const sim::ParticleFile advised = typed(text, columns_advised_in(file.warnings[0]));
    EXPECT_EQ(first_of(advised), right) << file.warnings[0];
    EXPECT_THAT(advised.warnings, IsEmpty());
  }
}

TEST(EverydayFiles, WhatCanBeReadTwoWaysIsWarnedOf) {
  const auto from = [](const char* name) { return read_file(fixture("everyday/particles") / name); };
  for (const auto& [text, count, warning] : std::vector<std::tuple<std::string, std::size_t, std::string>>{
           {from("pandas-numbered-header.csv"), 4, "line 1 is '0,1,2'"},
           {from("total-row.csv"), 2, "line 4: a row that is labelled as a total"},
           {"0 1 2\n3 4 5\n", 2, "it was read as a particle"},
           {"name,x,y,z\nA,1,2,3\nB,2,3,4\nAll,3,5,7\n", 3, "the last row is the sum of the others"},
           {"name,x,y,z\nA,1,2,3\n#B,2,3,4\n", 1, "line 3: a row that starts like a comment"},
           {"x\ty\tz\n1,234\t5\t6\n", 1, "line 2: '1,234' can be a fraction or a number of thousands"},
           {"x;y;z\n1.234;5;6\n", 1, "'1.234' can be a fraction"},
           {"3\n1 2 3\n4 5 6\n", 2, "line 1 counts 3 particles, but there are 2 rows"},
           {"1,2,3\nx,y,z\n4,5,6\n", 1, "above the header on line 2 were left out: 1"},
           {"x,y,z\n1,2,3\nx,y,z\n4,5,6\n", 2, "line 3: the header is repeated"},
           {"frame,x,y\n0,1,2\n0,3,5\n1,1,2\n1,3,4\n", 4, "the column frame marks 2 frames"},
           {"x y z note\n1 2 3 a\n1 2 3\n", 2, "line 3: a row has fewer cells"},
           {"# x y z w\n1 2 3\n", 1, "line 1 was not taken as a header"},
           {"x,y,vx,vy,vz\n1,2,3,4,5\n", 1, "a column may be missing"},
           {"px,py,pz\n1,2,3\n", 1, "can be momenta too"},
       }) {
    const sim::ParticleFile file = typed(text);
    EXPECT_EQ(file.particles.size(), count) << text;
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr(warning)));
  }
}

TEST(EverydayFiles, WhatContradictsItselfIsRefused) {
  const std::string dump = read_file(fixture("everyday/particles/dump-grains.liggghts"));
  const auto from = [](const char* name) { return read_file(fixture("everyday/particles") / name); };
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {from("thousands.csv"), "in:2: '1,234' can be a fraction or a number of thousands"},
           {from("blocks-mass-pos-vel.data"), "line 1 counts 3 particles, but there are 6 rows"},
           {from("flat-bodies-rgb.txt"), "cannot tell what 8 unnamed columns are; name each column in order"},
           {dump.substr(0, dump.rfind("4 1 ")), "counts 4 particles, but has only 3"},
           {dump + "5 1 1 1 1 0 0 0 1 1\n", "in:14: the file counts 4 particles, but more follow"},
           {"3\nwater\nO 0 0 0\nH 1 0 0\n", "counts 3 particles, but has only 2"},
           {"999999999999\n\nO 0 0 0\n", "the limit is 134,217,728 particles"},
           {"a,b,c\n1,2,3\n", "the header above these numbers, 'a,b,c', does not name x and y"},
           {"x,y,z,mass_kg,mass_lb\n1,2,3,4,5\n", "two columns are named mass: mass_kg and mass_lb"},
           {"-1 2 3 0.5 0 0 1\n", "mass,x,y,z,vx,vy,vz was a guess"},
           {"colour,x,y\n#ff0000,n/a,2\nblue,1,2\n", "in:2: x is 'n/a'"},
           {"OFF\n2 0 0\n1 2 3\n4 5 6\n", "an OFF mesh"},
       }) {
    EXPECT_THAT([&given = text] { return typed(given); }, throws_with<InputError>(message));
  }
}

TEST(EverydayFiles, FlatDataAndRowsWithTextAreOrdinary) {
  EXPECT_EQ(first_of(sample("flat-bodies-rgb.txt", "x,y,vx,vy,mass,r,g,b")), (Values{1.5e8, 0, 0, 0, 2e3, 0, 4e22}));
  EXPECT_EQ(first_of(typed("1.5 2\n3 4\n")), (Values{1.5, 2, 0, 0, 0, 0, 0.5}));
  EXPECT_EQ(first_of(typed("x,y,u,v\n1,2,3,4\n")), (Values{1, 2, 0, 3, 4, 0, 1}));
  EXPECT_EQ(first_of(typed("Sun 1 2 3\n", "skip,x,y,z")), (Values{1, 2, 3, 0, 0, 0, 1}));
  EXPECT_EQ(first_of(typed(",0,1,2\n0,1.5,2,3\n")), (Values{1.5, 2, 3, 0, 0, 0, 1}));
  EXPECT_EQ(typed("id,x,y,z\n#1,1,2,3\n#2,4,5,6\n").particles.size(), 2U);
  EXPECT_THAT(typed("1 2 3 4\n", "x,y,z,mas").columns, HasSubstr("no mass; kept: column 4 (mas)"));
  EXPECT_THAT(typed("1 2 3\n").describe("in"), HasSubstr("by a guess that --columns can replace"));
  // One planet's speed of 30 does not make a colour of three columns.
  EXPECT_EQ(first_of(typed("3 150 0 0 0 30 0\n")), (Values{150, 0, 0, 0, 30, 0, 3}));
}

TEST(EverydayFiles, OfSeveralFramesTheFirstIsTakenAndNamed) {
  const std::string dump = read_file(fixture("everyday/particles/dump-grains.liggghts"));
  EXPECT_THAT(typed(dump + dump + dump).describe("in"), HasSubstr("4 particles from frame 1 of 3, at timestep 0;"));
  for (const char* text : {"1\nt=0\nO 1 2 3\n2\n\nO 4 5 6\nH 7 8 9\n",
                           "1\nAtoms. Timestep: 0\n2 1 2 3\n1\nnext\n2 4 5 6\n", "1\n1 2 3\n1\n4 5 6\n"}) {
    const sim::ParticleFile file = typed(text);
    EXPECT_THAT(rows_of(file.particles), ElementsAre(Values{1, 2, 3, 0, 0, 0, 1})) << text;
    EXPECT_EQ(file.part, "frame 1 of 2");
  }
  EXPECT_THAT(sim::parse_text("1\n1 2 3 9\n1\n4 5 6 9\n", "a.PTS").describe("a"),
              HasSubstr("2 particles from all 2 scans"));
}

TEST(EverydayFiles, ScaledCoordinatesAndMomentaAreConverted) {
  const auto scaled = [](const std::string& box) {
    return first_of(
        typed("ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS " + box + "ITEM: ATOMS id xs ys zs\n1 0.5 0.25 1\n"));
  };
  EXPECT_EQ(scaled("pp pp pp\n-2 2\n0 8\n1 3\n"), (Values{0, 2, 3, 0, 0, 0, 1}));
  // The edges are (4, 0, 0), (2, 8, 0) and (-1, 1, 2), from the origin.
  EXPECT_EQ(scaled("xy xz yz pp pp pp\n-1 6 2\n0 9 -1\n0 2 1\n"), (Values{1.5, 3, 2, 0, 0, 0, 1}));
  EXPECT_EQ(scaled("abc origin pp pp pp\n4 0 0 0\n2 8 0 0\n-1 1 2 0\n"), (Values{1.5, 3, 2, 0, 0, 0, 1}));
  EXPECT_EQ(first_of(typed("1\nProperties=species:S:1:pos:R:3:masses:R:1:momenta:R:3\nO 1 2 3 2 8 10 12\n")),
            (Values{1, 2, 3, 4, 5, 6, 2}));
}

TEST(EverydayFiles, PcdIsReadByItsFields) {
  const sim::ParticleFile file = typed(
      "# .PCD v0.7\nFIELDS normal x y z\nCOUNT 3 1 1 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 1\nDATA ascii\n9 9 9 1 2 3\n");
  EXPECT_EQ(first_of(file), (Values{1, 2, 3, 0, 0, 0, 1}));
  EXPECT_EQ(file.format, "PCD");
}

}  // namespace
}  // namespace substep::test
