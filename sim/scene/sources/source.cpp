#include "scene/sources/source.hpp"

#include "core/spelling.hpp"

namespace substep::sim {

const SourceKind& find_source(const std::string& name) {
  static const std::vector kinds{ball_source(), block_source(),  box_source(),  collision_source(),
                                 cube_source(), galaxy_source(), mesh_source(), plummer_source()};
  return find_named(kinds, "particle source", name);
}

}  // namespace substep::sim
