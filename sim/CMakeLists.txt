add_library(substep_snapshot INTERFACE)
target_include_directories(substep_snapshot INTERFACE snapshot/include)

# Substep::sim: scenes, solvers and simulations. It needs no OpenGL.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
substep_library(substep_sim ${sources})
add_library(Substep::sim ALIAS substep_sim)
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/*.cl ${PROJECT_SOURCE_DIR}/assets/scenes/*)
list(FILTER files EXCLUDE REGEX "/kernels/(engine|doctor)/[^/]*$")
substep_embed(substep_sim sim_files ${files})
# Some files in kernels/ declare structs for both languages.
target_include_directories(substep_sim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE . ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(substep_sim PUBLIC substep_engine
                      PRIVATE substep_compute substep_base substep_text_file fmt::fmt tomlplusplus::tomlplusplus
                              assimp::assimp PkgConfig::stb PkgConfig::exif
                              $<BUILD_INTERFACE:substep_snapshot> $<BUILD_INTERFACE:glm::glm>
                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The headers that are not installed, for the window, the benchmarks, the experiments and the tests.
add_library(substep_sim_internals INTERFACE)
target_include_directories(substep_sim_internals INTERFACE .)
target_link_libraries(substep_sim_internals INTERFACE substep_sim substep_snapshot substep_compute substep_base
                                                      substep_text_file fmt::fmt glm::glm)
