substep_sources(sources *.cpp */*.cpp)
if(NOT WIN32 AND NOT APPLE)
  list(FILTER sources EXCLUDE REGEX "/offscreen_hidden_window")
endif()
set_source_files_properties(offscreen_hidden_window.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # For scripts/lint.
if(NOT TARGET substep_wayland)
  list(FILTER sources EXCLUDE REGEX "/window/wayland_[^/]*$")
endif()
substep_library(substep_render ${sources})
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/shaders/*/*)
substep_embed(substep_render render_files ${shaders})
substep_embed_fonts(substep_render)
target_include_directories(substep_render PUBLIC .)
target_link_libraries(substep_render PUBLIC substep_gl_objects substep_snapshot glm::glm substep_imgui_backends
                                            $<TARGET_NAME_IF_EXISTS:substep_wayland>
                      PRIVATE $<TARGET_NAME_IF_EXISTS:OpenGL::EGL> PkgConfig::stb fmt::fmt)
