// Fields as files. The fixtures were written by NumPy and ffmpeg.

#include "io/field_file.hpp"

#include "io/field_formats.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/particle_bytes.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cmath>

namespace substep::test {
namespace {

using Numbers = std::vector<double>;

sim::ValueType field_type(const std::string& name) {
  return sim::ValueType::named(name).value();
}

sim::FieldData field_fixture(const std::string& name, const std::string& type) {
  return sim::load_field(fixture("fields") / name, field_type(type));
}

Numbers field_values(const sim::FieldData& field) {
  Numbers values;
  for (std::size_t at = 0; at < field.bytes.size(); at += sim::cell_bytes(field.type)) {
    for (std::size_t component = 0; component < field.type.components; ++component) {
      values.push_back(field.type.read(&field.bytes[at], component, sim::Precision::float32));
    }
  }
  return values;
}

Numbers counting_by(double stride, std::size_t count) {
  Numbers values(count);
  for (std::size_t index = 0; index < count; ++index) values[index] = stride * static_cast<double>(index);
  return values;
}

TEST(FieldFile, ReadsEveryDtypeAndLayoutOfNumPy) {
  for (const std::string name :
       {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "big-endian", "version-2"}) {
    for (const char* type : {"float", "double", "int", "uchar"}) {
      const sim::FieldData field = field_fixture(name + ".npy", type);
      EXPECT_EQ(field.size, (sim::FieldSize{3, 2})) << name;
      EXPECT_EQ(field_values(field), counting_by(1, 6)) << name << " as " << type;
    }
  }
  for (const char* name : {"vectors.npy", "vectors-fortran.npy"}) {
    const sim::FieldData field = field_fixture(name, "float3");
    EXPECT_EQ(field.size, (sim::FieldSize{5, 4, 2})) << name;
    EXPECT_EQ(field_values(field), counting_by(1, 120)) << name;
  }
  EXPECT_EQ(field_values(field_fixture("mask.npy", "float")), (Numbers{1, 0}));
  EXPECT_EQ(field_values(field_fixture("halves.npy", "float")), (Numbers{-1.5, 0x1p-24, 65504, HUGE_VAL}));
}

TEST(FieldFile, WritesTheBytesThatNumPyDoes) {
  const Folder folder;
  for (const auto& [name, type] : {std::pair("f4.npy", "float"),
                                   {"f8.npy", "double"},
                                   {"i4.npy", "int"},
                                   {"u2.npy", "ushort"},
                                   {"u8.npy", "ulong"},
                                   {"vectors.npy", "float3"}}) {
    sim::save_field(folder / name, field_fixture(name, type), {});
    EXPECT_EQ(read_file(folder / name), read_file(fixture("fields") / name)) << name;
  }
}

TEST(FieldFile, ReadsAnImageOnTheScaleOfTheFieldsType) {
  EXPECT_EQ(field_values(field_fixture("rgba.png", "uchar4")), counting_by(10, 24));
  EXPECT_THAT(field_values(field_fixture("rgba.png", "float4")),
              testing::Pointwise(testing::DoubleNear(1e-7), counting_by(10.0 / 255, 24)));
  EXPECT_EQ(field_values(field_fixture("palette.png", "int3")), field_values(field_fixture("rgba.png", "int3")));
  EXPECT_EQ(field_values(field_fixture("grey-16.png", "ushort")), counting_by(1001, 6));
  EXPECT_EQ(field_fixture("grey-16.png", "float").size, (sim::FieldSize{3, 2}));
}

TEST(FieldFile, TurnsAPhotographUpright) {
  Numbers upright;
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 24; ++x) upright.push_back(40 * (y / 8 * 3 + x / 8));  // NOLINT(bugprone-integer-division)
  }
  for (int code = 1; code <= 8; ++code) {
    const sim::FieldData field = field_fixture(fmt::format("orientation-{}.jpg", code), "uchar");
    EXPECT_EQ(field.size, (sim::FieldSize{24, 16})) << code;
    EXPECT_THAT(field_values(field), testing::Pointwise(testing::DoubleNear(1), upright)) << code;
  }
}

TEST(FieldFile, AnImageShowsTheChosenSliceChannelAndRange) {
  const Folder folder;
  const auto saved = [&](const std::string& name, const sim::FieldData& field, const sim::FieldImage& image,
                         const std::string& type) {
    sim::save_field(folder / name, field, image);
    return field_values(sim::load_field(folder / name, field_type(type)));
  };
  using Channels = sim::FieldImage::Channels;
  const sim::FieldData vectors = field_fixture("vectors.npy", "float3");
  EXPECT_EQ(saved("a.png", vectors, {.channels = Channels::colour, .high = 255}, "uchar3"), counting_by(1, 60));
  EXPECT_EQ(saved("a.png", vectors, {.channels = Channels::y, .low = 61, .high = 316, .slice = 1}, "uchar"),
            counting_by(3, 20));
  EXPECT_EQ(saved("a.png", vectors, {.channels = Channels::length, .high = 255}, "uchar")[1], 7);  // Of (3, 4, 5).
  EXPECT_EQ(saved("a.png", field_fixture("halves.npy", "float"), {}, "uchar"), (Numbers{0, 0, 255, 255}));
  EXPECT_THAT(saved("a.JPG", vectors, {.channels = Channels::colour, .high = 255}, "uchar3"),
              testing::Pointwise(testing::DoubleNear(3), counting_by(1, 60)));
  EXPECT_EQ(sim::image_format_of(read_file(folder / "a.JPG")), sim::ImageFormat::jpeg);

  const std::string before = read_file(folder / "a.png");
  EXPECT_THAT([&] { sim::save_field(folder / "a.png", vectors, {.slice = 2}); }, throws_with<Error>("no slice 2"));
  EXPECT_EQ(read_file(folder / "a.png"), before);
}

TEST(FieldFile, BadInputNamesTheFileAndTheCause) {
  const auto bytes = [](const char* name) { return read_file(fixture("fields") / name); };
  const auto with = [](std::string text, const std::string& old, const std::string& replacement) {
    return text.replace(text.find(old), replacement.size(), replacement);
  };
  const auto png_of_side = [&](int side) {
    const std::string stored_side = stored<std::int32_t>(side, std::endian::big);
    return with(bytes("grey-16.png"), "IHDR", "IHDR" + stored_side + stored_side);
  };
  const Folder folder;
  for (const auto& [content, type, cause] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"", "float", "it is empty"},
           {"1,2\n3,4\n", "float", "it is not a PNG, a JPEG or a NumPy .npy file"},
           {bytes("archive.npz"), "float", "it is a zip archive"},
           {bytes("complex.npy"), "float", "its dtype is '<c8'"},
           {bytes("records.npy"), "float", "it holds records"},
           {bytes("line.npy"), "float", "its shape is (6), and a field of float needs (y, x) or (z, y, x)"},
           {bytes("vectors.npy"), "float2", "its shape is (2, 4, 5, 3), and a field of float2 needs (y, x, 2)"},
           {bytes("halves.npy"), "int", "the cell at x = 0, y = 0 is -1.5, which a field of int cannot hold"},
           {bytes("f4.npy").substr(0, 140), "float", "its shape needs 24 bytes of values, but it has 12"},
           {bytes("f4.npy").substr(0, 40), "float", "it ends inside its header"},
           {with(bytes("f4.npy"), "(2, 3)", "(4294967296, 4294967296)}"), "float", "it has 4,294,967,296 by"},
           {with(bytes("f4.npy"), "(2, 3)", "(0, 3)"), "float", "it has no cells"},
           {bytes("rgba.png").substr(0, 50), "float", "the image is damaged"},
           {png_of_side(20'000), "float", "the image has 20,000 by 20,000 pixels, which is too large"}}) {
    const std::string path = folder.write("in", content);
    const sim::ValueType wanted = field_type(type);
    EXPECT_THAT([&] { return sim::load_field(path, wanted); },
                throws_with<InputError>(fmt::format("{}: {}", path, cause)));
  }
  EXPECT_THAT([&] { return sim::load_field(folder / "absent.png", field_type("float")); },
              throws_with<InputError>("absent.png"));
  EXPECT_THAT([&] { return sim::load_field(folder.path(), field_type("float")); }, throws_with<InputError>("folder"));
}

}  // namespace
}  // namespace substep::test
