// Assimp reads STL and OBJ, once what it would take on trust has been checked. PLY has the reader of particle files, so
// that a file is read alike for both.

#include "io/mesh_file.hpp"

#include "base/bytes.hpp"
#include "base/mapped_file.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "io/particle_formats.hpp"
#include "io/ply_header.hpp"
#include "io/table_text.hpp"

#include <substep/error.hpp>

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <map>

namespace substep::sim {
namespace {

// Room for the most triangles as ASCII STL, the wordiest of the formats.
constexpr std::uint64_t largest_mesh_file = std::uint64_t{1} << 30U;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_triangle_bytes = 50;
constexpr std::size_t text_within = 4096;  // A binary file has a zero byte well before this.

std::string format_of(const std::filesystem::path& path) {
  const std::string ending = lower(path.extension().string());
  return ending == ".stl" || ending == ".obj" || ending == ".ply" ? ending.substr(1) : "";
}

void check_triangle_count(std::uint64_t count) {
  if (count <= most_triangles) return;
  throw InputError(fmt::format("it has too many faces: the limit is {}", with_commas(most_triangles)));
}

// A binary STL's header is free text, and often starts with "solid" as a text one does.
bool is_binary(std::string_view bytes, const std::string& format) {
  const std::string_view start = bytes.substr(0, text_within);
  if (format == "ply") return start.find("format binary") != std::string_view::npos;
  const bool marked_utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  return format == "stl" && !marked_utf16 && start.find('\0') != std::string_view::npos;
}

// Without the bytes that some programs add after the last triangle.
std::string_view checked_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) throw InputError("it is truncated: it ends inside its header");
  const std::uint64_t count = read_number<std::uint32_t>(&bytes[stl_header_bytes - 4], std::endian::little);
  const std::uint64_t held = (bytes.size() - stl_header_bytes) / stl_triangle_bytes;
  if (held != count) {
    throw InputError(fmt::format("it is {}: its header promises {} triangles, and it holds {}",
                                 held < count ? "truncated, or not STL" : "damaged", with_commas(count),
                                 with_commas(held)));
  }
  check_triangle_count(count);
  return bytes.substr(0, stl_header_bytes + count * stl_triangle_bytes);
}

std::uint64_t count_of(std::string_view text, std::string_view word) {
  std::uint64_t count = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

// A vertex without its colour, or a face without its texture coordinates and normals.
std::string plain_statement(std::span<const std::string_view> words, std::uint64_t line) {
  const bool face = words[0] == "f";
  if (words.size() < 4) throw InputError(fmt::format("line {} has fewer than three numbers", line));
  std::string statement(words[0]);
  for (const std::string_view word : words.subspan(1, face ? words.size() - 1 : 3)) {
    const double value = parse_number(word.substr(0, face ? word.find('/') : word.size())).value_or(std::nan(""));
    if (!(std::abs(value) < 0x1p31) || (face && value != std::round(value))) {
      throw InputError(fmt::format("line {} has '{}', which is no {}", line, excerpt(word),
                                   face ? "vertex's number" : "coordinate"));
    }
    statement += face ? fmt::format(" {}", static_cast<int>(value)) : fmt::format(" {}", static_cast<float>(value));
  }
  return statement + "\n";
}

// Only the positions and the faces. Assimp would open any file that is named as a material, can crash on damaged
// groups, and passes over a damaged vertex, which renumbers all of those after it.
std::string obj_geometry(std::string_view text) {
  std::string kept;
  std::uint64_t faces = 0;
  std::vector<std::string_view> words;
  std::vector<std::string_view> more;
  for (std::uint64_t line = 1; !text.empty(); ++line) {
    const std::string_view row = take_row(text);
    split_row(row.substr(0, row.find('#')), white_space, more);
    words.insert(words.end(), more.begin(), more.end());
    if (words.empty()) continue;
    if (words.back() == "\\") {  // The line goes on.
      words.pop_back();
      continue;
    }
    if (words[0] == "f") check_triangle_count(++faces);
    if (words[0] == "f" || words[0] == "v") kept += plain_statement(words, line);
    words.clear();
  }
  if (faces == 0) throw InputError("it has no faces");
  return kept;
}

std::vector<glm::vec3> import_triangles(std::string_view bytes, const std::string& format) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_ValidateDataStructure | aiProcess_Triangulate, format.c_str());
  if (scene == nullptr) {
    std::string reason = importer.GetErrorString();
    if (reason.find("$$$___magic___$$$") != std::string::npos) reason = "it is not in that format";
    throw InputError(printable(trim(reason)));
  }
  std::vector<glm::vec3> corners;
  for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const std::span vertices(part->mVertices, part->mNumVertices);
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices == 3 ? 3 : 0)) {
        corners.emplace_back(vertices[index].x, vertices[index].y, vertices[index].z);
      }
    }
  }
  return corners;
}

std::vector<glm::vec3> ply_triangles(std::string_view bytes) {
  for (const PlyElement& element : parse_ply_header(bytes, "its header").elements) {
    if (element.name == "face") check_triangle_count(element.count);
  }
  std::vector<std::uint32_t> indices;
  const Particles vertices = parse_ply(bytes, "its data", &indices).particles;
  std::vector<glm::vec3> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t index : indices) corners.emplace_back(vertices[index].position);
  return corners;
}

std::vector<glm::vec3> read_triangles(std::string_view bytes, const std::string& format) {
  if (trim(bytes.substr(0, text_within)).empty() && bytes.size() <= text_within) throw InputError("it is empty");
  if (format == "ply") return ply_triangles(bytes);
  if (is_binary(bytes, format)) return import_triangles(checked_binary_stl(bytes), format);
  if (format == "obj") return import_triangles(obj_geometry(bytes), format);
  const std::string text = lower(trim(bytes)) + "\n";  // Some programs write the keywords in capitals.
  if (!text.starts_with("solid")) throw InputError("it is not in that format");
  if (text.find("endsolid") == std::string::npos) throw InputError("it is truncated: it has no 'endsolid'");
  check_triangle_count(count_of(text, "endfacet"));
  return import_triangles(text, format);
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& path) {
  if (format_of(path) != "ply") return !format_of(path).empty();
  try {
    const MappedFile file(path);
    const PlyHeader header = parse_ply_header(file.bytes(), "");
    return std::ranges::any_of(header.elements, [](const PlyElement& e) { return e.name == "face" && e.count > 0; });
  } catch (const InputError&) {
    return false;  // Whatever then reads it says why it cannot.
  }
}

std::shared_ptr<const Mesh> load_mesh(const std::filesystem::path& path) {
  const MappedFile file(path);
  if (file.bytes().size() > largest_mesh_file) {
    throw InputError(fmt::format("{} is larger than 1 GiB, which is the limit for a mesh", printable(path.string())));
  }
  const bool as_it_is = format_of(path).empty() || is_binary(file.bytes(), format_of(path));
  return as_it_is ? parse_mesh(file.bytes(), path) : parse_mesh(read_text_file(path, largest_mesh_file), path);
}

// A scene is read again whenever it is edited. While a mesh is in use, the same bytes give it again, with its fields.
std::shared_ptr<const Mesh> parse_mesh(std::string_view bytes, const std::filesystem::path& path) {
  static std::mutex mutex;
  static std::map<std::uint64_t, std::weak_ptr<const Mesh>> in_use;
  const std::string format = format_of(path);
  if (format.empty()) throw InputError(printable(path.string()) + ": a mesh's name must end in .stl, .obj or .ply");
  const std::lock_guard lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Mesh>& known = in_use[checksum(bytes, checksum(format))];
  std::shared_ptr<const Mesh> mesh = known.lock();
  try {
    if (!mesh) known = mesh = std::make_shared<const Mesh>(read_triangles(bytes, format));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} cannot be read as a mesh: {}", printable(path.string()), error.what()));
  }
  return mesh;
}

}  // namespace substep::sim
