substep_library(substep_render camera.cpp detail.cpp gui.cpp offscreen_egl.cpp render_target.cpp screenshot.cpp
                shader.cpp splat_painter.cpp sprite_painter.cpp star_layer.cpp star_renderer.cpp window.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/shaders/*)
substep_embed(substep_render render_files ${shaders} ${SUBSTEP_FONT_DIR}/Inter-Regular.otf
              ${SUBSTEP_FONT_DIR}/Inter-SemiBold.otf)
target_include_directories(substep_render PUBLIC .)
target_link_libraries(substep_render PUBLIC substep_gl_objects glm::glm
                      PRIVATE substep_snapshot substep_imgui_backends glfw OpenGL::EGL PkgConfig::stb fmt::fmt)
