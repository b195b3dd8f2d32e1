# Everything comes from the system's packages. scripts/packages lists them for Debian.

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(SUBSTEP_CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(SUBSTEP_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(SUBSTEP_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

if(SUBSTEP_BUILD_SIM)
  find_package(glm REQUIRED)
  find_package(tomlplusplus REQUIRED)
  find_package(assimp REQUIRED)
  find_package(ICU REQUIRED COMPONENTS uc)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
  include(${CMAKE_CURRENT_LIST_DIR}/Stb.cmake)
endif()

if(SUBSTEP_BUILD_GL)
  if(WIN32 OR APPLE)
    find_package(OpenGL REQUIRED)
    set(substep_gl_libraries OpenGL::GL $<$<BOOL:${WIN32}>:dwmapi>)
  else()
    set(substep_gl_components COMPONENTS EGL GLX)
    find_package(OpenGL REQUIRED ${substep_gl_components})
    set(substep_gl_libraries OpenGL::EGL OpenGL::GLX)
  endif()
  if(NOT APPLE)
    find_path(SUBSTEP_VULKAN_INCLUDE_DIR vulkan/vulkan.h)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/GlLoader.cmake)
endif()

if(SUBSTEP_BUILD_IMGUI)
  substep_find_imgui()
endif()

if(NOT SUBSTEP_BUILD_APP)
  return()
endif()

find_package(glfw3 3.3 REQUIRED)
find_package(CLI11 REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/Fonts.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ReportPage.cmake)
if(SUBSTEP_WAYLAND AND NOT WIN32 AND NOT APPLE)
  include(${CMAKE_CURRENT_LIST_DIR}/Wayland.cmake)
endif()

if(SUBSTEP_IMGUI_HAS_BACKENDS)
  add_library(substep_imgui_backends INTERFACE)
  target_link_libraries(substep_imgui_backends INTERFACE ${SUBSTEP_IMGUI_TARGET} glfw)
  return()
endif()

# Debian ships ImGui's back ends as sources among the documentation, which slim images leave out. There, scripts/setup
# unpacks them into build/.
find_path(SUBSTEP_IMGUI_BACKENDS imgui_impl_glfw.cpp DOC "The folder of Dear ImGui's back-end sources"
          HINTS ${SUBSTEP_IMGUI_INCLUDE_DIR}/backends
          PATHS /usr/share/doc/libimgui-dev/examples/backends ${PROJECT_SOURCE_DIR}/build/imgui-backends)
if(NOT SUBSTEP_IMGUI_BACKENDS)
  message(FATAL_ERROR "Dear ImGui's imgui_impl_glfw.cpp was not found. Run scripts/setup, or set "
                      "SUBSTEP_IMGUI_BACKENDS to its folder.")
endif()
add_library(substep_imgui_backends STATIC ${SUBSTEP_IMGUI_BACKENDS}/imgui_impl_glfw.cpp
                                          ${SUBSTEP_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
list(TRANSFORM imgui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backend_headers)
list(FILTER backend_headers INCLUDE REGEX "imgui/backends$")
target_include_directories(substep_imgui_backends SYSTEM PUBLIC ${backend_headers} ${SUBSTEP_IMGUI_BACKENDS})
set_target_properties(substep_imgui_backends PROPERTIES UNITY_BUILD OFF)
if(SUBSTEP_SANITIZE) # ImGui 1.86's loader declares its table of functions one short, in a union that has room.
  target_compile_options(substep_imgui_backends PRIVATE -fno-sanitize=bounds)
endif()
target_compile_definitions(substep_imgui_backends PRIVATE GLFW_INCLUDE_NONE)
if(NOT WIN32 AND NOT APPLE)
  target_compile_options(substep_imgui_backends
                         PRIVATE -include ${PROJECT_SOURCE_DIR}/render/window/no_standard_cursors.hpp)
endif()
target_link_libraries(substep_imgui_backends PUBLIC ${SUBSTEP_IMGUI_TARGET} glfw ${CMAKE_DL_LIBS})
