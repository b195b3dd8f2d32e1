#include "io/field_file.hpp"

#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "io/field_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <ostream>

namespace substep::sim {
namespace {

FieldData parse_field(std::string_view bytes, ValueType type) {
  if (looks_like_npy(bytes)) return parse_npy(bytes, type);
  if (image_format_of(bytes)) return parse_image(bytes, type);
  if (bytes.empty()) throw InputError("it is empty");
  if (bytes.starts_with("PK")) {
    throw InputError("it is a zip archive, as a .npz file is; save the one array with numpy.save");
  }
  throw InputError("it is not a PNG, a JPEG or a NumPy .npy file; save it as one of those");
}

}  // namespace

void check_field_size(const FieldSize& size) {
  std::size_t cells = 1;
  for (const std::size_t side : {size.x, size.y, size.z.value_or(1)}) {
    if (side == 0) throw InputError("it has no cells");
    if (side > most_cells / cells) {
      throw InputError(fmt::format("it has {} by {}{} cells, and the limit is {} in all", with_commas(size.x),
                                   with_commas(size.y), size.z ? " by " + with_commas(*size.z) : "",
                                   with_commas(most_cells)));
    }
    cells *= side;
  }
}

bool named_as_field_file(const std::filesystem::path& path) {
  const std::string ending = lower(path.extension().string());
  return ending == ".npy" || ending == ".png" || ending == ".jpg" || ending == ".jpeg";
}

FieldData load_field(const std::filesystem::path& path, ValueType type) {
  if (std::error_code ignored;
      std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
    throw InputError(fmt::format("cannot read {}: it is a folder, a pipe or a device, and not a file", path.string()));
  }
  const MappedFile file(path);
  try {
    return parse_field(file.bytes(), type);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

void save_field(const std::filesystem::path& path, const FieldData& field, const FieldImage& image) {
  const std::string ending = lower(path.extension().string());
  std::string encoded;
  try {
    if (!named_as_field_file(path)) throw Error("a field is saved as .npy, .png or .jpg");
    if (field.bytes.size() != field.size.cells() * cell_bytes(field.type)) {
      throw Error("the field does not have a value for each of its cells");
    }
    if (ending != ".npy") encoded = encode_image(field, image, ending == ".png" ? ImageFormat::png : ImageFormat::jpeg);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
  write_file(path, [&](std::ostream& out) {
    if (ending == ".npy") return write_npy(out, field);
    out << encoded;
  });
}

}  // namespace substep::sim
