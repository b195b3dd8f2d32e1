add_library(substep_snapshot INTERFACE)
target_include_directories(substep_snapshot INTERFACE snapshot/include)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
substep_library(substep_sim ${sources})
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/*.cl ${PROJECT_SOURCE_DIR}/assets/scenes/*)
list(FILTER files EXCLUDE REGEX "/kernels/(engine|doctor)/[^/]*$")
substep_embed(substep_sim sim_files ${files})
target_include_directories(substep_sim PUBLIC .)
target_link_libraries(substep_sim PUBLIC substep_engine substep_snapshot substep_compute substep_base fmt::fmt glm::glm
                      PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
target_link_libraries(substep_sim PUBLIC substep_text_file) # An export of substep_sim needs it, and ICU.
