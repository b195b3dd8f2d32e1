// Every reader, on damaged copies of good files: it reads them or refuses them, and does nothing else.
// SUBSTEP_FUZZ_TRIALS sets how many copies, for a long run under the sanitisers.

#include "io/checkpoint.hpp"
#include "io/column_bytes.hpp"
#include "io/field_formats.hpp"
#include "io/mesh_file.hpp"
#include "io/particle_formats.hpp"
#include "report/frame_table.hpp"
#include "support/checkpoint_parts.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/particle_bytes.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <random>

namespace substep::test {
namespace {

std::string damaged(std::string bytes, std::mt19937_64& random) {
  static const std::vector<std::string> tokens{
      ",",   ";",    "\t",    " ",     "\n",       "\r",  "\"",   "#",     "'",          ".",
      "-",   "e",    "0",     "9",     "(",        "[",   "=",    "{",     "\xC2\xA0",   "\xFF\xFF\xFF\x7F",
      "nan", "1e39", "1e999", "list ", "element ", "x y", "mass", "r,g,b", "4294967296", "18446744073709551615"};
  for (std::size_t edits = random() % 4 + 1; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t length = random() % 6;
    switch (random() % 8) {
      case 0: bytes.resize(at); break;
      case 1: bytes.erase(at, length); break;
      case 2: bytes.insert(at, bytes.substr(random() % bytes.size(), 8 * length)); break;
      case 3:
      case 4: bytes[at] = static_cast<char>(random()); break;
      default: bytes.replace(at, length, tokens[random() % tokens.size()]);
    }
  }
  return bytes;
}

using Damage = std::function<std::string(std::string bytes, std::mt19937_64& random)>;

void fuzz(const std::vector<std::string>& seeds, std::size_t trials, const std::function<void(std::string_view)>& read,
          const Damage& damage = damaged) {
  const char* asked = std::getenv("SUBSTEP_FUZZ_TRIALS");
  if (asked != nullptr) trials = std::stoul(asked);
  std::mt19937_64 random(8);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  for (const std::string& seed : seeds) read(seed);
  std::size_t refused = 0;
  for (std::size_t trial = 0; trial < trials && !testing::Test::HasFailure(); ++trial) {
    const std::string text = damage(seeds[trial % seeds.size()], random);
    const std::vector<char> exact(text.begin(), text.end());  // With no spare byte for a reader to run into.
    try {
      read({exact.data(), exact.size()});
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    EXPECT_FALSE(testing::Test::HasFailure()) << testing::PrintToString(text.substr(0, 3000));
  }
  EXPECT_GT(refused, trials / 3);
}

void expect_usable(const sim::ParticleFile& file) {
  EXPECT_FALSE(file.particles.empty());
  for (const Values& row : rows_of(file.particles)) {
    EXPECT_TRUE(row[6] >= 0 && std::all_of(row.begin(), row.end(), [](double value) { return std::isfinite(value); }));
  }
  // A checkpoint must be able to hold the other columns, and they must have a row for each particle.
  EXPECT_NO_THROW(static_cast<void>(sim::decode_columns(sim::encode_columns(file.carried), file.particles.size())));
  for (const sim::CarriedColumn& column : file.carried.columns) {
    EXPECT_EQ(column.numbers.size() + column.texts.size(), file.particles.size());
  }
}

TEST(Fuzz, Meshes) {
  const Corners box = box_corners({0, 0, 0}, {1, 2, 0.5F});
  const std::map<std::string, std::vector<std::string>> seeds{
      {"a.obj",
       {obj_of(box),
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvn 0 0 1\nvt 0 0\ng a\nusemtl b\nf 1/1/1 2/1/1 3/1/1 -1/1/1\n"}},
      {"a.stl", {ascii_stl_of(box), binary_stl_of(box)}},
      {"a.ply", {ply_of(box, false), ply_of(box, true)}}};
  for (const auto& format : seeds) {
    fuzz(format.second, 1500,
         [&](std::string_view bytes) { EXPECT_FALSE(sim::parse_mesh(bytes, format.first)->corners().empty()); });
  }
}

TEST(Fuzz, Tables) {
  fuzz({"x,y,z,vx,vy,vz,mass\n1.5,-2,3,0.25,0,1e-3,2\n4,5,6,7,8,9,0.5\n", "Title\n\"X\";Y;Z;r;g;b\n1,5;2;3;4;5;6\n",
        "name,x,y,z,size\nMean,1,2,3,\n\"a \"\"b\"\"\",3,4,5,007\nTotal,4,6,8,\n",
        "# a comment\n1 2 3 40 50 60\n4 5 6 7 8 9\n"},
       3000, [](std::string_view bytes) { expect_usable(sim::parse_text(bytes, "in")); });
}

TEST(Fuzz, FilesThatDescribeThemselves) {
  std::vector<std::string> seeds{
      "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS xy xz yz\n-1 6 2\n0 9 -1\n0 2 1\nITEM: ATOMS xs ys zs\n0.5 0.25 1\n",
      "1\nProperties=pos:R:3:masses:R:1:momenta:R:3\n1 2 3 2 8 10 12\n1\n\n1 2 3 2 8 10 12\n",
      "FIELDS n x y z\nCOUNT 3 1 1 1\nPOINTS 1\nDATA ascii\n9 9 9 1 2 3\n"};
  for (const char* name : {"dump-grains.liggghts", "molecule.xyz", "scan-intensity-rgb.pts", "sph-preamble.csv",
                           "hash-first-cell.csv", "total-row.csv", "cloudcompare-count-comma.asc"}) {
    seeds.push_back(read_file(fixture("everyday/particles") / name));
  }
  fuzz(seeds, 3000, [](std::string_view bytes) { expect_usable(sim::parse_text(bytes, "in")); });
  fuzz({seeds[5]}, 500, [](std::string_view bytes) { expect_usable(sim::parse_text(bytes, "in.pts")); });
  fuzz({"a,1,2,3\n#ff0000,4,5,6\n"}, 500,
       [](std::string_view bytes) { expect_usable(sim::parse_text(bytes, "in", "skip,x,y,z")); });
}

TEST(Fuzz, Ply) {
  fuzz({ascii_ply, ply_bytes<float>("float", std::endian::little), ply_bytes<double>("double", std::endian::big)}, 3000,
       [](std::string_view bytes) { expect_usable(sim::parse_ply(bytes, "in")); });
}

TEST(Fuzz, Tipsy) {
  fuzz({tipsy_bytes(std::endian::big, true), tipsy_bytes(std::endian::little, false)}, 3000,
       [](std::string_view bytes) { expect_usable(sim::parse_tipsy(bytes, "in")); });
}

TEST(Fuzz, NumPyArrays) {
  for (const auto& [type, names] : std::map<std::string, std::vector<std::string>>{
           {"float", {"f4", "f2", "big-endian", "version-2"}}, {"int3", {"vectors", "vectors-fortran"}}}) {
    std::vector<std::string> seeds;
    for (const std::string& name : names) seeds.push_back(read_file(fixture("fields") / (name + ".npy")));
    fuzz(seeds, 2000, [wanted = sim::ValueType::named(type).value()](std::string_view bytes) {
      const sim::FieldData field = sim::parse_npy(bytes, wanted);
      EXPECT_FALSE(field.bytes.empty());
      EXPECT_EQ(field.bytes.size(), field.size.cells() * sim::cell_bytes(wanted));
    });
  }
}

TEST(Fuzz, ColumnBytes) {
  const sim::CarriedColumns carried{
      .columns = {{.name = "radius", .numbers = {0.5, 2}}, {.name = "name", .texts = {"Io", ""}}},
      .colours = {{1, 0.5, 0}, {0, 0, 0}}};
  fuzz({sim::encode_columns(carried), sim::encode_columns({})}, 3000,
       [](std::string_view bytes) { EXPECT_EQ(sim::encode_columns(sim::decode_columns(bytes, 2)), bytes); });
}

TEST(Fuzz, Captures) {
  std::vector<std::string> seeds{"10\n12\n8\n", "fps,frametime,cpu_load,elapsed\n100,10000,1,100000000\n",
                                 "Time,Frametime\n9:00:01,900\n9:00:02,1100\n",
                                 "# substep-capture 1\ntime_s,frame_ms,steps,commands\n1,16,2,a: n=1 run=2\n"};
  for (const char* name : {"capframex.json", "frameview-generated.csv", "fraps-frametimes.csv", "one-column.csv"}) {
    seeds.push_back(read_file(fixture("everyday/captures") / name));
  }
  const Folder folder;
  fuzz(seeds, 2000, [&](std::string_view bytes) {
    const app::FrameTable table = app::read_frame_table(folder.write("in", std::string(bytes)), std::nullopt);
    EXPECT_FALSE(table.frames.empty());
    for (const app::TableFrame& frame : table.frames)
      EXPECT_TRUE(std::isfinite(frame.time_s) && !(frame.frame_ms < 0.0));
  });
}

TEST(Fuzz, Scenes) {
  std::vector<std::string> seeds;
  for (const std::string& name : sim::built_in_scenes()) {
    sim::Scene scene = sim::load_scene(name);
    if (scene.kernel) scene.kernel->source = "kernel void k() {}";
    seeds.push_back(sim::write_scene(scene, std::nullopt));
  }
  fuzz(seeds, 300, [](std::string_view bytes) {
    const std::string text = sim::write_scene(sim::parse_scene(bytes, "in", sim::SceneFiles::none), std::nullopt);
    EXPECT_NO_THROW(
        EXPECT_EQ(sim::write_scene(sim::parse_scene(text, "in", sim::SceneFiles::none), std::nullopt), text));
  });
}

TEST(Fuzz, CheckpointsWithAWrongChecksumAreRefused) {
  const std::string whole = read_file(fixture("checkpoint-v1.substep"));
  fuzz({whole}, 300, [&](std::string_view bytes) {
    static_cast<void>(sim::parse_checkpoint(bytes, "in"));
    EXPECT_EQ(bytes, whole);
  });
}

// Damage that another program could write: the sizes and the checksum are right, so only the contents are wrong.
std::string damaged_under_a_right_checksum(const std::string& file, std::mt19937_64& random) {
  static const std::vector<nlohmann::json> awkward{0,    1,     -1,     255,   0.5, 1e-300,
                                                   1e39, 1e300, -1e300, ~0ULL, "1", nullptr};
  CheckpointParts parts(file);
  nlohmann::json header = nlohmann::json::parse(parts.header);
  const auto any_of = [&](auto& items) { return std::next(items.begin(), static_cast<int>(random() % items.size())); };
  const auto array = any_of(parts.arrays);
  switch (random() % 8) {
    case 0: parts.header = damaged(parts.header, random); return parts.joined();
    case 1: header["scene"] = damaged(header["scene"], random); break;
    case 2: parts.arrays.erase(array); break;
    case 3: array->second = damaged(array->second, random); break;
    case 4: array->second[random() % 256 % array->second.size()] = static_cast<char>(random() % 128); break;
    default: {
      nlohmann::json& field = *any_of(header);
      (field.is_array() ? field[0] : field) = *any_of(awkward);
    }
  }
  parts.header = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return parts.with_sizes().joined();
}

// A fault may stop the run, but no particle may be lost and the clock must go forwards.
void expect_to_resume(const Compute& compute, const sim::Scene& scene) {
  FlatOut run(compute, scene);
  for (const sim::Particle& particle : run.to_step(2)) ASSERT_NE(particle.position, scene.resumed->placement.origin);
  EXPECT_GT(run.simulation.workload().time_step(), 0.0);
  EXPECT_GT(run.simulation.overall_step(2), run.simulation.overall_step(0));
  EXPECT_TRUE(std::isfinite(run.simulation.time_at(2)));
}

TEST(Fuzz, Checkpoints) {
  const Compute compute(default_device());
  const Folder folder;
  std::vector<std::string> seeds;
  for (const char* name : {"plummer", "dam-break", "ball-pit", "flock"}) {
    FlatOut run(compute, scene_with(name, {{"particles.count", "200"}}));
    run.to_step(3);
    sim::save_checkpoint(folder / "a.substep", run.simulation.scene(), sim::saved_state_of(run.simulation));
    seeds.push_back(read_file(folder / "a.substep"));
  }
  std::size_t resumed = 0;
  const auto resume = [&](std::string_view bytes) {
    try {
      expect_to_resume(compute, sim::parse_checkpoint(bytes, "in"));
      ++resumed;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("checksum")));
      throw;
    }
  };
  fuzz(seeds, 200, resume, damaged_under_a_right_checksum);
  EXPECT_GT(resumed, 2 * seeds.size());
}

}  // namespace
}  // namespace substep::test
