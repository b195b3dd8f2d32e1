#pragma once

#include "scene/scene_document.hpp"

namespace substep::sim {

/// One entry under [fields]. With neither a size nor a file, it has the size of the first of the `earlier` ones. Its
/// file is read only if it `may_read_files`, and is then added to the scene's. Throws InputError.
[[nodiscard]] FieldSpec read_field(const std::string& name, const toml::node& node, std::span<const FieldSpec> earlier,
                                   const SceneDocument& document, bool may_read_files, Scene& scene);

/// Declares the draw.* parameters, and a box for a solver that has none. Unless the solver has a tank for the fields to
/// fill, the box is by default one unit for each cell of the first field.
void declare_field_parameters(SceneDocument& document, std::span<const FieldSpec> fields, Scene& scene);

}  // namespace substep::sim
