add_library(substep_snapshot INTERFACE)
target_include_directories(substep_snapshot INTERFACE snapshot/include)

substep_library(
  substep_sim
  simulation.cpp
  files/output_file.cpp files/particle_csv.cpp files/table_text.cpp files/text_file.cpp
  gravity/conservation.cpp gravity/fused_gravity.cpp gravity/gravity.cpp gravity/textbook_gravity.cpp
  gravity/tiled_gravity.cpp gravity/tiling.cpp
  particles/particles.cpp
  scene/parameters.cpp scene/scene.cpp
  solver/particle_store.cpp solver/registry.cpp solver/solver.cpp
  sources/galaxy.cpp sources/galaxy_model.cpp sources/plummer.cpp)
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/*.cl ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
list(FILTER files EXCLUDE REGEX "/kernels/(engine|doctor)/[^/]*$")
substep_embed(substep_sim sim_files ${files})
target_include_directories(substep_sim PUBLIC .)
target_link_libraries(substep_sim PUBLIC substep_engine substep_snapshot glm::glm
                      PRIVATE substep_engine_internals tomlplusplus::tomlplusplus)
